// Explains an occurrence for which the linker has no site: in a comment, a string, a key, or a file with no grammar.

import { isData, isType } from '../../core/definitions.ts';
import { OP } from '../../languages/expression.ts';
import type { Site } from '../indexer/links.ts';
import { WORD_ROLE } from '../indexer/word-roles.ts';
import { explainString, namesAction, STRING_REASON } from './explain-string.ts';
import { type Explanation, KEY_REASON, mention, TEXT } from './explanation.ts';
import { declarationOf, type Graph, linkingOf, parameterCount } from './graph.ts';
import { importsDefaultExport } from './imports.ts';
import { contextOf, isAccessed, isCalled, isInPhrase, isInQuotedSentence, isInTemplateCode } from './line-context.ts';
import type { Occurrence } from './occurrences.ts';
import { resolveSite } from './sites.ts';
import type { Sym } from './symbol.ts';
import { canSee, deadCodeRulesOf, isDistinctive, isPrivate, isReflected, isUnreachable } from './visibility.ts';

const UNPARSED_REASON = 'in code that could not be parsed';
/** These data formats may contain code. */
const PAGE = /\.(?:html?|ipynb|mdx)$/;
/** Comments that a compiler or type checker reads. */
const DIRECTIVE = /^\s*\/\/(?:export|go:linkname) |@(?!link)\w+ *\{[^}]*$|# type:/;

/** Whether the line calls a method with arguments, though the definition has no parameters. */
export function passesUnwantedArguments(graph: Graph, occurrence: Occurrence, symbol: Sym): boolean {
  if (!deadCodeRulesOf(symbol.file).refusesExtraArguments || symbol.definition.kind !== 'method') return false;
  const signature = declarationOf(graph, symbol).value ?? 0;
  if (graph.links(symbol.file).op(signature) !== OP.function || parameterCount(graph, symbol) > 0) return false;
  const { before, after } = contextOf(occurrence);
  // After a path, the first argument may be the receiver. A spread or a block may pass nothing.
  return !before.endsWith('::') && /^(?:\( *[^\s)*&.]| [:"'@]\w)/.test(after);
}

function inFileWithoutGrammar(graph: Graph, occurrence: Occurrence, symbol: Sym): Explanation {
  const { file, name } = occurrence;
  const { role } = file.language;
  const mayHoldCode = PAGE.test(file.path) || file.purpose === 'template' || role === 'template' || role === 'unknown';
  const context = contextOf(occurrence);
  // A page's front matter names its layout by a path.
  if (symbol.definition.kind === 'component' && /^\w+: *["']?[\w~@$./-]*\/$/.test(context.before))
    return mention('in a setting');
  if (!mayHoldCode && (role === 'prose' || file.purpose === 'log')) return { kind: 'comment' };
  if (!mayHoldCode && (role === 'data' || file.purpose === 'data' || file.purpose === 'translation')) return TEXT;
  // In a compiled language, only assembly code can refer to a private definition from outside.
  if (isUnreachable(graph, symbol) && !isReflected(symbol) && !file.path.endsWith('.s')) return TEXT;
  if (namesAction(context, symbol)) return mention(STRING_REASON);
  const isCode =
    isAccessed(context) || isCalled(context) || (isInTemplateCode(context) && !isInQuotedSentence(context));
  if (role === 'settings') {
    const isValue = /\S[:#]$|[:=] *["']?$|- $/.test(context.before) && /^["']?,?\s*$/.test(context.after);
    const isNamed = isDistinctive(name) || isCode || (isValue && isReflected(symbol));
    return isNamed ? mention('in a setting') : TEXT;
  }
  if (role === 'code') return mention('this file is minified or too costly to parse');
  if (role === 'template') return isDistinctive(name) || isCode ? mention('in the text or script of a template') : TEXT;
  // In a language with no grammar, a call may be a bare word.
  const mayBeCode = role === 'unknown' && /\.\w+$/.test(file.path) && file.purpose !== 'docs' && !isInPhrase(context);
  return isDistinctive(name) || isCode || mayBeCode ? mention('no grammar for this file') : TEXT;
}

/**
 * Whether the name is part of an import's path, like `cart` in `from shop.cart import total`. An import is recorded on
 * the line of the imported name, which may be the next line.
 */
const isInImportPath = (graph: Graph, { file, line, name }: Occurrence): boolean =>
  graph
    .links(file)
    .stored.imports.some(
      (one) => (one.line === line || one.line === line + 1) && one.text.split('.').slice(0, -1).includes(name),
    );

/**
 * Whether a local variable may hold a nested function of its name from another file. Such a function is unpacked from
 * the object or the array that carries it, such as a hook's result or a context's value.
 */
function mayHoldFunction(graph: Graph, occurrence: Occurrence, symbol: Sym): boolean {
  const { file, name } = occurrence;
  if (symbol.definition.kind !== 'function' || symbol.definition.parent < 0) return false;
  if (file === symbol.file || !isDistinctive(name)) return false;
  const { before, after } = contextOf(occurrence);
  const isUnpacked = /^\s*(?:\w+ )?\[[\w\s,]*$/.test(before) && /^[\w\s,]*\] *=/.test(after);
  const isTaken = (site: Site): boolean => resolveSite(graph, file, site).targets.some((one) => one.symbol === symbol);
  return isUnpacked || graph.links(file).sites(name).some(isTaken);
}

export function explainText(graph: Graph, occurrence: Occurrence, symbol: Sym): Explanation {
  const { file, role, name } = occurrence;
  const isMarkup = file.language.role === 'template' && role === WORD_ROLE.unparsed;
  if (!file.facts.summary.namespaces || isMarkup) return inFileWithoutGrammar(graph, occurrence, symbol);
  const { kind, parent } = symbol.definition;
  const context = contextOf(occurrence);
  const sees = canSee(graph, file, symbol);
  if (role === WORD_ROLE.comment)
    return sees && DIRECTIVE.test(context.before) ? mention('in a comment that a tool reads') : { kind: 'comment' };
  if (role === WORD_ROLE.string) {
    // After a syntax error, the parser may take the rest of a file for one string.
    const mayBeCode =
      sees && file.facts.summary.flaw === 'syntax-error' && (isAccessed(context) || isDistinctive(name));
    return mayBeCode ? mention(UNPARSED_REASON) : explainString(graph, occurrence, symbol);
  }
  if (importsDefaultExport(graph, file, occurrence.line, symbol)) return { kind: 'import' };
  if (role === WORD_ROLE.keyword) return { kind: 'key' };
  if (!sees) {
    const isForeign = linkingOf(file).family !== linkingOf(symbol.file).family && !isPrivate(graph, symbol);
    const mayBind = isForeign && isDistinctive(name) && role !== WORD_ROLE.local;
    if (mayBind) return mention('in another language');
    return { kind: role === WORD_ROLE.local ? 'local' : role === WORD_ROLE.label ? 'key' : 'other-code' };
  }
  if (role === WORD_ROLE.local) {
    const isCallable = !isData(kind) && (parent < 0 || isType(kind) || !!linkingOf(file).implicitSelf);
    if (isCallable && isCalled(context)) return mention('calls a local variable of this name');
    return mayHoldFunction(graph, occurrence, symbol)
      ? mention('a local variable that may hold it')
      : { kind: 'local' };
  }
  if (role !== WORD_ROLE.label) return mention(UNPARSED_REASON);
  if (isInImportPath(graph, occurrence)) return { kind: 'other-code' };
  if (kind === 'field') return mention(KEY_REASON);
  return isAccessed(context) || isCalled(context) ? mention('in syntax that is not followed') : { kind: 'key' };
}
