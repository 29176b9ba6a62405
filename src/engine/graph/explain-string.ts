// Explains an occurrence inside a string: a library may read it as code or look the name up, or it may be only text.

import { isType } from '../../core/definitions.ts';
import { squash } from '../../core/words.ts';
import { fileName } from '../../platform/workspace/paths.ts';
import { memoizeWeak } from '../../project/project.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { nameOf } from '../indexer/symbols.ts';
import { type Explanation, KEY_REASON, mention, TEXT } from './explanation.ts';
import { type Graph, hasTrait } from './graph.ts';
import { importsDefaultExport } from './imports.ts';
import { type Context, contextOf, isAccessed, isCalled, isInTemplateCode } from './line-context.ts';
import type { Occurrence } from './occurrences.ts';
import type { Sym } from './symbol.ts';
import { canSee, isDistinctive, isReflected, isUnreachable, mayBypassPrivacy } from './visibility.ts';

export const STRING_REASON = 'a string that may name it';

/**
 * Returns the qualifier of a name that ends a string, as in `"flush"`, `'shop.cache:flush'`, `"caches#flush"`, the
 * symbol `:flush` and the list `%i[flush clear]`.
 */
function qualifierInString({ before, after }: Context): string | undefined {
  if (/(?:^|[^:\w]):$/.test(before) && !/^[:/]/.test(after)) return '';
  if (/%[iw][[({][\w\s?!]*$/i.test(before)) return '';
  const match = /^["'`]/.test(after) ? /["'`](?:[\w./:#@\\-]*?(\w+)[.:#@\\]+|[#@])?$/.exec(before) : undefined;
  return match ? (match[1] ?? '') : undefined;
}

/** The folders, the file and the types around a definition. */
const holdersOf = (symbol: Sym): string[] => [
  ...symbol.file.path.replace(/\.\w+$/, '').split('/'),
  ...nameOf(symbol).split('.').slice(0, -1),
];

/**
 * Whether the word is the name of the definition's type or module, or a prefix of it, as `caches` is of
 * `CachesController`.
 */
const spellsHolder = (word: string, symbol: Sym): boolean =>
  holdersOf(symbol).some((holder) => squash(holder).startsWith(squash(word)));

/**
 * Whether the name is written as in code, wherever in the string that is: `'Message.sender_id'`,
 * `'App\Mailer::send'`, `"desc(Post.date)"` or `"SELECT m FROM Message m"`.
 */
function isWrittenAsCode({ before, after }: Context, symbol: Sym): boolean {
  const qualifier = /(\w+)(?:\.|::|\\+)$/.exec(before)?.[1];
  if (!isType(symbol.definition.kind)) return !!qualifier && qualifier === nameOf(symbol).split('.').at(-2);
  if (qualifier) return holdersOf(symbol).some((holder) => squash(holder) === squash(qualifier));
  const member = /^(?:[.#@]|::)([a-z_]\w*)/i.exec(after)?.[1];
  const isFileName = /[/-]$/.test(before) || symbol.file.path.endsWith(`.${member}`);
  return (!!member && !isFileName) || /\b(?:FROM|JOIN|UPDATE) $/.test(before);
}

/** Markup names a controller's method as `clipboard#copy`, whichever language the controller is written in. */
export function namesAction({ before }: Context, symbol: Sym): boolean {
  const controller = /(\w+)#$/.exec(before)?.[1];
  const file = squash(fileName(symbol.file.path));
  return symbol.definition.kind === 'method' && !!controller && file.includes(`${squash(controller)}controller`);
}

/** A store names a function by its folders, as in `dispatch('cart/items/remove')`. The folders may be computed. */
function isNamedByFolders({ before, after }: Context, symbol: Sym): boolean {
  const { kind, name } = symbol.definition;
  if ((kind !== 'method' && kind !== 'function') || !/^["'`]/.test(after)) return false;
  const folder = /["'`](?:[\w-]+\/)*([\w-]+)\/$/.exec(before)?.[1];
  return folder
    ? holdersOf(symbol).some((holder) => squash(holder) === squash(folder))
    : isDistinctive(name) && /(?:\}|\+ ["'])\/$/.test(before);
}

/** Whether the line holds nothing but names, as in a list of words that runs over several lines. */
const isInWordList = ({ before, after }: Context): boolean => /^[\w\s?!]*[\])]?\s*$/.test(before + after);

const testTitleLines = memoizeWeak(
  ({ facts }: IndexedFile) => new Set(facts.definitions.filter(({ kind }) => kind === 'test').map(({ line }) => line)),
);

export function explainString(graph: Graph, occurrence: Occurrence, symbol: Sym): Explanation {
  const { file, name, line } = occurrence;
  const context = contextOf(occurrence);
  if (testTitleLines(file).has(line)) return TEXT;
  if (symbol.definition.kind === 'template') return mention(STRING_REASON);
  if (importsDefaultExport(graph, file, line, symbol)) return { kind: 'import' };
  if (namesAction(context, symbol)) return mention(STRING_REASON);
  const sees = canSee(graph, file, symbol) || mayBypassPrivacy(graph, file, symbol);
  if (!sees && (isUnreachable(graph, symbol) || !isDistinctive(name))) return TEXT;
  // In `{{ t('Create') }}` the braces are around the string, and not in it.
  const isArgument = !!file.language.host && /[(,]\s*["'][\p{L}, ]*$/u.test(context.before);
  if (isInTemplateCode(context) && !isArgument) return mention('in a template string');
  if (isCalled(context) && (isDistinctive(name) || isAccessed(context))) return mention('a call written in a string');
  if (isWrittenAsCode(context, symbol) || (sees && isNamedByFolders(context, symbol))) return mention(STRING_REASON);
  // A key without quotes is a symbol, by which a model sets a field or an association.
  const isKey = /(?:^|[(,{])\s*$/.test(context.before) && /^:(?:\s|[,)]|$)/.test(context.after);
  if (
    isKey &&
    sees &&
    isDistinctive(name) &&
    (symbol.definition.kind === 'field' || hasTrait(graph, symbol, 'usedImplicitly'))
  )
    return mention(KEY_REASON);
  const qualifier = qualifierInString(context);
  const mayNameIt = isDistinctive(name)
    ? qualifier !== undefined || (isReflected(symbol) && (isAccessed(context) || isInWordList(context)))
    : qualifier !== undefined && isReflected(symbol) && spellsHolder(qualifier, symbol);
  return mayNameIt ? mention(STRING_REASON) : TEXT;
}
