// Finds what a move leaves broken: imports and uses that no longer resolve as they did, and text that names the old
// path.
import { groupBy } from '../../../core/group-by.ts';
import { filesUsing, type Graph } from '../../../engine/graph/graph.ts';
import { importsOf } from '../../../engine/graph/imports.ts';
import { findOccurrences } from '../../../engine/graph/occurrences.ts';
import { resolveSite } from '../../../engine/graph/sites.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { nameOf } from '../../../engine/indexer/symbols.ts';
import { WORD_ROLE } from '../../../engine/indexer/word-roles.ts';
import { joinPath } from '../../../languages/paths.ts';
import type { Move } from '../../../languages/refactor-rules.ts';
import { folderOf } from '../../../platform/workspace/paths.ts';
import { rulesOf } from './context.ts';
import type { Doubt } from './leftovers.ts';
import { type Position, sourceReader } from './source-text.ts';

/** Past this many names, as for a large folder, only the folder's own path is looked for. */
const MAX_NAMES = 200;

const RELATIVE_PATH = /(?<=["'`])\.\.?\/[\w./-]+(?=["'`])/g;

type Problem = Position & { reason: string };

/**
 * A rewritten import has new text and cannot be matched with its old self. It counts as broken only if the file now has
 * more unresolved imports than before.
 */
function brokenImports(
  before: Graph,
  after: Graph,
  { pathAfter }: Move,
  file: IndexedFile,
  next: IndexedFile,
): Problem[] {
  const old = groupBy(importsOf(before, file), ({ text }) => text);
  const unresolved = (graph: Graph, importer: IndexedFile): number =>
    importsOf(graph, importer).filter(({ resolved }) => !resolved).length;
  const hasLostNone = unresolved(after, next) <= unresolved(before, file);
  return importsOf(after, next).flatMap(({ text, line, files, resolved }) => {
    const [known] = old.get(text) ?? [];
    const wanted = known?.files.map(({ path }) => pathAfter(path)) ?? [];
    // An importer of a package does not need all of that package's files.
    const isRight = known
      ? wanted.length === 0 || files.some(({ path }) => wanted.includes(path)) || (resolved && wanted.length > 1)
      : resolved || hasLostNone;
    if (isRight || (resolved && after.resolve(text, next)?.namespace !== undefined)) return [];
    return { line, column: 0, reason: files[0] ? `it now leads to ${files[0].path}` : 'it now leads nowhere' };
  });
}

function brokenUses(
  before: Graph,
  after: Graph,
  { pathAfter }: Move,
  file: IndexedFile,
  next: IndexedFile,
  names: Iterable<string>,
): Problem[] {
  const meant = (
    graph: Graph,
    user: IndexedFile,
    name: string,
  ): { position: Position; targets: { path: string; name: string }[] }[] =>
    graph
      .links(user)
      .sites(name)
      .map((site) => ({
        position: site,
        targets: resolveSite(graph, user, site)
          .targets.filter(({ symbol }) => symbol.definition.parent < 0 && !symbol.definition.owner)
          .map(({ symbol }) => ({ path: symbol.file.path, name: nameOf(symbol) })),
      }));
  return [...names].flatMap((name) => {
    const wanted = meant(before, file, name).flatMap(({ targets }) => targets.map(({ path }) => pathAfter(path)));
    const now = wanted.length > 0 ? meant(after, next, name) : [];
    const lost = wanted.find((path) => !now.some(({ targets }) => targets.some((target) => target.path === path)));
    const position = lost && now[0]?.position;
    return position
      ? { line: position.line, column: position.column, reason: `${name} no longer leads to ${lost}` }
      : [];
  });
}

export async function brokenByMove(before: Graph, after: Graph, move: Move): Promise<Doubt[]> {
  const read = sourceReader(after);
  const moves = ({ path }: IndexedFile): boolean => move.pathAfter(path) !== path;
  const movedNames = new Set(move.moved.flatMap(({ names }) => names));
  const users = new Set([...movedNames].flatMap((name) => filesUsing(before, name)));
  const doubts: Doubt[] = [];
  for (const file of before.files) {
    const next = after.snapshot.file(move.pathAfter(file.path));
    if (!next || !(moves(file) || users.has(file) || importsOf(before, file).some(({ files }) => files.some(moves))))
      continue;
    const names = new Set(
      before
        .links(file)
        .sites()
        .flatMap(({ name }) => (moves(file) || movedNames.has(name) ? name : [])),
    );
    const imports = brokenImports(before, after, move, file, next);
    // Fixing a broken import also fixes its uses, so those are not listed.
    for (const problem of imports.length > 0 ? imports : brokenUses(before, after, move, file, next, names)) {
      const source = await read(next);
      doubts.push({ source, offset: source.offsetOf(problem), reason: problem.reason });
    }
  }
  return doubts;
}

/** Finds relative paths in the moved files' strings, such as to a test's data, that no longer lead to a file. */
export async function brokenPaths(after: Graph, move: Move): Promise<Doubt[]> {
  const read = sourceReader(after);
  const doubts: Doubt[] = [];
  for (const { path } of move.moved) {
    const file = after.snapshot.file(move.pathAfter(path));
    if (!file?.facts.summary.namespaces) continue;
    const source = await read(file);
    for (const { 0: written, index: offset } of source.text.matchAll(RELATIVE_PATH))
      if (move.existed(joinPath(folderOf(path), written)) && !move.exists(joinPath(folderOf(file.path), written)))
        doubts.push({ source, offset, reason: 'it may be a path from the old folder' });
  }
  return doubts;
}

/** The strings and settings that hold the old path, or a module's old name. */
export async function namesOfOldPlace(before: Graph, after: Graph, move: Move): Promise<Doubt[]> {
  const { from, moved, pathAfter } = move;
  const names = new Set<string>();
  for (const outline of moved) {
    const file = before.snapshot.file(outline.path);
    for (const name of (file && (await rulesOf(file)).move?.namesOf?.(outline, move)) ?? []) names.add(name);
    // A setting may give the path from its own folder, or that of the compiled file.
    const parts = outline.path.split('/');
    if (outline.path === from && parts.length > 1) names.add(parts.slice(-2).join('/'));
    if (outline.path === from && parts.length > 2) names.add(from.replace(/\.\w+$/, ''));
    if (!from.includes('/')) names.add(outline.path);
  }
  const wanted = [...(/[./]/.test(from) ? [from] : []), ...(names.size > MAX_NAMES ? [] : names)];
  const read = sourceReader(after);
  const doubts: Doubt[] = [];
  for (const occurrence of await findOccurrences(after, [...new Set(wanted)])) {
    const { file, line, role, text, column, name } = occurrence;
    const isCode = !!file.facts.summary.namespaces;
    if (file.language.role === 'prose' || (isCode && role !== WORD_ROLE.string) || /\.lock$|-lock\./.test(file.path))
      continue;
    if (
      isCode &&
      importsOf(after, file).some(
        (one) => one.line === line || (text.includes(one.specifier) && one.specifier.includes(name)),
      )
    )
      continue;
    // The new path may contain the old one.
    const whole =
      (/[\w./-]*$/.exec(text.slice(Math.max(0, column - 200), column))?.[0] ?? '') +
      (/^[\w./-]*/.exec(text.slice(column))?.[0] ?? '');
    const newPath = pathAfter(from).replace(/\.\w+$/, '');
    if (whole.includes(newPath) && !from.includes(newPath)) continue;
    const source = await read(file);
    doubts.push({ source, offset: source.offsetOf(occurrence), reason: 'it may name the old place' });
  }
  return doubts;
}
