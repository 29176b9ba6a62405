// Finds strings that refer to a definition by only a part of its name, which a search for the whole name misses.

import { fileName, folderOf } from '../../platform/workspace/paths.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { WORD_ROLE } from '../indexer/word-roles.ts';
import type { ExplainedOccurrence } from './account.ts';
import { autoImportNames } from './auto-imports.ts';
import type { Edge } from './edges.ts';
import { mention } from './explanation.ts';
import { filesUsing, type Graph, linkingOf } from './graph.ts';
import { contextOf } from './line-context.ts';
import { findOccurrences, type Occurrence } from './occurrences.ts';
import { parentOf, type Sym } from './symbol.ts';
import { canSee, isDistinctive, isReflected, propertyOf } from './visibility.ts';

type Scope = (path: string) => boolean;

/** A string that goes on in an interpolation, a format or a concatenation. */
const CONTINUES = /^(?:["'`] ?(?:\+|\. ?[$\w])|%s|[$#]?\{|\$\w)/;
const IS_CONTINUATION = /(?:\}|%s|[+.] ?["'`])$/;

/** Whether the path is that of source code in the same family of languages as the file. */
function isSourceBeside(graph: Graph, file: IndexedFile, path: string): boolean {
  const other = graph.snapshot.file(path);
  return other?.purpose === 'source' && linkingOf(other).family === linkingOf(file).family;
}

/**
 * Finds a template's name without its endings, as code gives it to a helper of its own or keeps it in a table:
 * `'todos/edit_form'` for `todos/_edit_form.html.erb`, or `'icon.star'` for `icon/star.blade.php`.
 */
async function shortTemplateNames(graph: Graph, { file: template }: Sym, inScope: Scope): Promise<Occurrence[]> {
  const [stem = ''] = fileName(template.path).split('.');
  const name = stem.replace(/^_/, '');
  const path = `/${folderOf(template.path)}/${name}`;
  const found = await findOccurrences(graph, [...new Set([stem, name])], inScope);
  return found.filter((occurrence) => {
    const { before, after } = contextOf(occurrence);
    const folders = /["']([\w./-]*[./])?$/.exec(before);
    if (!folders || !/^["']/.test(after) || linkingOf(occurrence.file).family !== linkingOf(template).family)
      return false;
    if (folders[1]) return path.endsWith(`/${folders[1].replaceAll('.', '/')}${name}`);
    // An element's id or class is often named after its template.
    if (/\w=["']$/.test(before)) return false;
    return (
      isDistinctive(name) &&
      occurrence.role !== WORD_ROLE.site &&
      folderOf(occurrence.file.path) === folderOf(template.path)
    );
  });
}

/** Finds a component's path without its ending, as a server names the page `Pages/Vault/Create.vue` by `'Vault/Create'`. */
async function componentPaths(graph: Graph, { file }: Sym, inScope: Scope): Promise<Occurrence[]> {
  const path = `/${file.path.replace(/\.\w+$/, '')}`;
  return (await findOccurrences(graph, [fileName(path)], inScope)).filter((occurrence) => {
    const { before, after } = contextOf(occurrence);
    const folders = /["']((?:[\w-]+\/)*)$/.exec(before)?.[1];
    if (folders === undefined || !/^["']/.test(after) || occurrence.role !== WORD_ROLE.string) return false;
    // A single word counts only for a page, and only as an argument in another language.
    const isPageName =
      /\/pages\/[^/]+$/i.test(path) &&
      /\(\s*["']$/.test(before) &&
      linkingOf(occurrence.file).family !== linkingOf(file).family;
    return folders ? path.endsWith(`/${folders}${occurrence.name}`) : isPageName;
  });
}

/**
 * Finds a component's tag in a string, from which a page chooses what to show: `'modals-edit-user'`, or its start as in
 * `'modals-edit-' + kind`. An auto-imported component's tag may include its folders.
 */
async function componentTags(graph: Graph, { file, definition }: Sym, inScope: Scope): Promise<Occurrence[]> {
  const names = [definition.name, ...autoImportNames(graph, file)].flatMap((name) => /\w+/.exec(name) ?? []);
  const words = names.map((name) => name.split(/(?<=[a-z\d])(?=[A-Z])/)).filter(({ length }) => length > 1);
  const dashed = (parts: readonly string[]): string => parts.join('-').toLowerCase();
  const tags = words.flatMap((parts) => [dashed(parts), parts.join('')]).filter((tag) => tag !== definition.name);
  const starts = words.map((parts) => dashed(parts.slice(0, -1))).filter((start) => start.includes('-'));
  const isInFamily = (path: string): boolean =>
    path !== file.path && isSourceBeside(graph, file, path) && inScope(path);
  return (await findOccurrences(graph, [...new Set([...tags, ...starts])], isInFamily)).filter((occurrence) => {
    const { before, after } = contextOf(occurrence);
    // An element's id or class is often named after its component.
    if (!/["'`]$/.test(before) || /(?<!\bis)=["']$/.test(before)) return false;
    return tags.includes(occurrence.name)
      ? /^["'`]/.test(after)
      : after.startsWith('-') && CONTINUES.test(after.slice(1));
  });
}

/** Finds the start or the end of a name in a string that code completes, as in `'visit_' + kind` or `"#{kind}_url"`. */
async function computedNames(graph: Graph, symbol: Sym, inScope: Scope): Promise<Occurrence[]> {
  const { name, kind } = symbol.definition;
  if ((kind !== 'method' && kind !== 'function') || !isReflected(symbol) || symbol.file.purpose === 'test') return [];
  const cuts = [...name.matchAll(/(?<=[^_]_)[^_]|(?<=[a-z])[A-Z]/g)].map(({ index }) => index);
  const starts = cuts.map((index) => name.slice(0, index));
  const ends = cuts.map((index) => name.slice(name[index - 1] === '_' ? index - 1 : index));
  const isInFamily = (path: string): boolean => isSourceBeside(graph, symbol.file, path) && inScope(path);
  return (await findOccurrences(graph, [...starts, ...ends], isInFamily)).filter((occurrence) => {
    const { before, after } = contextOf(occurrence);
    if (occurrence.role !== WORD_ROLE.string) return false;
    return starts.includes(occurrence.name)
      ? /["'`]$/.test(before) && CONTINUES.test(after)
      : IS_CONTINUATION.test(before) && /^["'`]/.test(after);
  });
}

/** Finds the keys for which a model calls a setter, as `new(speed: 1)` calls `speed=`. */
async function setterKeys(graph: Graph, symbol: Sym, inScope: Scope): Promise<Occurrence[]> {
  const found = await findOccurrences(graph, [symbol.definition.name.slice(0, -1)], inScope);
  return found.filter((occurrence) => {
    const { before, after } = contextOf(occurrence);
    const isKey = before.endsWith(':') ? /^ *=>/.test(after) : /^:(?!:)/.test(after);
    return isKey && occurrence.role === WORD_ROLE.string && canSee(graph, occurrence.file, symbol);
  });
}

/** Finds an accessor's property as an argument, such as a form's `add('email')`, in the files that name its type. */
async function propertyNames(graph: Graph, symbol: Sym, inScope: Scope): Promise<Occurrence[]> {
  const [property, type] = [propertyOf(graph, symbol), parentOf(symbol)];
  if (!property || !type) return [];
  const paths = new Set(
    filesUsing(graph, type.definition.name).flatMap((file) =>
      file.purpose === 'source' && file !== symbol.file ? file.path : [],
    ),
  );
  return (await findOccurrences(graph, [property], (path) => paths.has(path) && inScope(path))).filter((occurrence) => {
    const { before, after } = contextOf(occurrence);
    return occurrence.role === WORD_ROLE.string && /\(["']$/.test(before) && /^["']/.test(after);
  });
}

interface Search {
  find: typeof setterKeys;
  reason: string;
}

function searchesFor({ definition: { kind, name } }: Sym, isUsed: boolean): Search[] {
  if (kind === 'template') return [{ find: shortTemplateNames, reason: 'a part of its name, without the endings' }];
  if (kind === 'component')
    return [
      { find: componentPaths, reason: 'a part of its path, without the ending' },
      { find: componentTags, reason: 'a string that may be its tag' },
    ];
  if (/\w=$/.test(name)) return [{ find: setterKeys, reason: 'a part of its name, as a key that may set it' }];
  return [
    { find: propertyNames, reason: 'a part of its name, as a property that a library may access' },
    // Computed names are weak evidence, so they are sought only for a definition that has no known use.
    ...(isUsed ? [] : [{ find: computedNames, reason: 'a part of its name, which code may complete' }]),
  ];
}

/** The lines that the answer has already, as edges or mentions, are left out. */
export async function partialNameMentions(
  graph: Graph,
  symbols: readonly Sym[],
  { edges, mentions: known }: { edges: readonly Edge[]; mentions: readonly ExplainedOccurrence[] },
  inScope: Scope = () => true,
): Promise<ExplainedOccurrence[]> {
  const linked = new Set(
    [...edges, ...known.filter(({ kind }) => kind === 'mention')].map(({ file, line }) => `${file.path}:${line}`),
  );
  const mentions = new Map<string, ExplainedOccurrence>();
  for (const symbol of symbols)
    for (const { find, reason } of searchesFor(symbol, edges.length > 0))
      for (const occurrence of await find(graph, symbol, inScope)) {
        const place = `${occurrence.file.path}:${occurrence.line}`;
        if (!linked.has(place)) mentions.set(place, { ...occurrence, ...mention(reason) });
      }
  return [...mentions.values()];
}
