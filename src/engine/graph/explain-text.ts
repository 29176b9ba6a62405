// Explains an occurrence for which the linker has no site: in a comment, a string, a key, or a file with no grammar.

import { isData, isType } from '../../core/definitions.ts';
import { squash } from '../../core/words.ts';
import { OP } from '../../languages/expression.ts';
import { memoizeWeak } from '../../project/project.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { nameOf } from '../indexer/symbols.ts';
import { WORD_ROLE } from '../indexer/word-roles.ts';
import { type Explanation, KEY_REASON, mention } from './explanation.ts';
import { declarationOf, type Graph, linkingOf, parameterCount } from './graph.ts';
import type { Occurrence } from './occurrences.ts';
import type { Sym } from './symbol.ts';
import { canSee, deadCodeRulesOf, isDistinctive, isPrivate, mayBypassPrivacy } from './visibility.ts';

/** The text on either side of the name. */
interface Context {
  before: string;
  after: string;
}

const CONTEXT_LENGTH = 120;
const TEXT: Explanation = { kind: 'text' };
/** These data formats may contain code. */
const PAGE = /\.(?:html?|ipynb|mdx)$/;
/** Comments that a compiler or type checker reads. */
const DIRECTIVE = /^\s*\/\/(?:export|go:linkname) |@(?!link)\w+ *\{[^}]*$|# type:/;

export function contextOf({ name, text, column }: Occurrence): Context {
  const end = column + name.length;
  return {
    before: text.slice(Math.max(0, column - CONTEXT_LENGTH), column),
    after: text.slice(end, end + CONTEXT_LENGTH),
  };
}

/**
 * Returns the qualifier of a name in a string, as in `"flush"`, `'shop.cache:flush'`, `"caches#flush"` and the symbol
 * `:flush`.
 */
function qualifierInString({ before, after }: Context): string | undefined {
  if (/(?:^|[^:\w]):$/.test(before) && !/^[:/]/.test(after)) return '';
  const match = /^["'`]/.test(after) ? /["'`](?:[\w./:#@\\-]*?(\w+)[.:#@\\]+|[#@])?$/.exec(before) : undefined;
  return match ? (match[1] ?? '') : undefined;
}

/**
 * Whether the word is the name of the definition's type or module, or a prefix of it, as `caches` is of
 * `CachesController`.
 */
function spellsHolder(word: string, symbol: Sym): boolean {
  const holders = [...symbol.file.path.replace(/\.\w+$/, '').split('/'), ...nameOf(symbol).split('.').slice(0, -1)];
  return holders.some((holder) => squash(holder).startsWith(squash(word)));
}

const isAccessed = ({ before }: Context): boolean => /(?:[\w)\]?]\.|->|::)$/.test(before);

const isCalled = ({ after }: Context): boolean => after.startsWith('(');

/** Whether the name is inside a template's expression or tag, or in an attribute that holds code. */
const isInTemplateCode = ({ before }: Context): boolean =>
  /(?:\{[{%]|<%|[$#]\{|<\?)(?:(?![}%?][}>])[^}])*$|(?:^|\s)(?:[@:#([]|v-|x-|on|ng-)[\w.:()\]-]+="[^"]*$|=\{[^}]*$/.test(
    before,
  );

/** Whether the name is a word in a sentence, or a part of a path or of a hyphenated name. */
const isInPhrase = ({ before, after }: Context): boolean =>
  (/\p{L} $/u.test(before) && /^(?: \p{L}|[.:!]?<|\.?$)/u.test(after) && !/^\s*[-=]|\breturn $/.test(before)) ||
  /[-/]$/.test(before) ||
  /^(?:-\p{L}|\/)/u.test(after);

/** Whether the line calls a method with arguments, though the definition has no parameters. */
export function passesUnwantedArguments(graph: Graph, occurrence: Occurrence, symbol: Sym): boolean {
  if (!deadCodeRulesOf(symbol.file).refusesExtraArguments || symbol.definition.kind !== 'method') return false;
  const signature = declarationOf(graph, symbol).value ?? 0;
  if (graph.links(symbol.file).op(signature) !== OP.function || parameterCount(graph, symbol) > 0) return false;
  const { before, after } = contextOf(occurrence);
  // After a path, the first argument may be the receiver. A spread or a block may pass nothing.
  return !before.endsWith('::') && /^(?:\( *[^\s)*&.]| [:"'@]\w)/.test(after);
}

function isReflected(symbol: Sym): boolean {
  const { reflects } = deadCodeRulesOf(symbol.file);
  return reflects === 'all' || (reflects === 'members' && symbol.definition.parent >= 0);
}

const testTitleLines = memoizeWeak(
  ({ facts }: IndexedFile) => new Set(facts.definitions.filter(({ kind }) => kind === 'test').map(({ line }) => line)),
);

function inString(graph: Graph, occurrence: Occurrence, symbol: Sym): Explanation {
  const { file, name, line } = occurrence;
  const context = contextOf(occurrence);
  if (testTitleLines(file).has(line)) return TEXT;
  if (symbol.definition.kind === 'template') return mention('a string that may name it');
  const sees = canSee(graph, file, symbol) || mayBypassPrivacy(graph, file, symbol);
  if (!sees && (isPrivate(graph, symbol) || !isDistinctive(name))) return TEXT;
  if (isInTemplateCode(context)) return mention('in a template string');
  if (isCalled(context) && (isDistinctive(name) || isAccessed(context))) return mention('a call written in a string');
  const qualifier = qualifierInString(context);
  if (qualifier === undefined) return TEXT;
  return isDistinctive(name) || (isReflected(symbol) && spellsHolder(qualifier, symbol))
    ? mention('a string that may name it')
    : TEXT;
}

function inFileWithoutGrammar(graph: Graph, occurrence: Occurrence, symbol: Sym): Explanation {
  const { file, name } = occurrence;
  const { role } = file.language;
  const mayHoldCode = PAGE.test(file.path) || file.purpose === 'template' || role === 'template' || role === 'unknown';
  if (!mayHoldCode && (role === 'prose' || file.purpose === 'log')) return { kind: 'comment' };
  if (!mayHoldCode && (role === 'data' || file.purpose === 'data' || file.purpose === 'translation')) return TEXT;
  // In a compiled language, only assembly code can refer to a private definition from outside.
  if (isPrivate(graph, symbol) && !isReflected(symbol) && !file.path.endsWith('.s')) return TEXT;
  const context = contextOf(occurrence);
  const isCode = isAccessed(context) || isCalled(context) || isInTemplateCode(context);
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

export function explainText(graph: Graph, occurrence: Occurrence, symbol: Sym): Explanation {
  const { file, role, name } = occurrence;
  const isMarkup = file.language.role === 'template' && role === WORD_ROLE.unparsed;
  if (!file.facts.summary.namespaces || isMarkup) return inFileWithoutGrammar(graph, occurrence, symbol);
  const { kind, parent } = symbol.definition;
  const context = contextOf(occurrence);
  const sees = canSee(graph, file, symbol);
  if (role === WORD_ROLE.comment)
    return sees && DIRECTIVE.test(context.before) ? mention('in a comment that a tool reads') : { kind: 'comment' };
  if (role === WORD_ROLE.string) return inString(graph, occurrence, symbol);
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
    return { kind: 'local' };
  }
  if (role !== WORD_ROLE.label) return mention('in code that could not be parsed');
  if (isInImportPath(graph, occurrence)) return { kind: 'other-code' };
  if (kind === 'field') return mention(KEY_REASON);
  return isAccessed(context) || isCalled(context) ? mention('in syntax that is not followed') : { kind: 'key' };
}
