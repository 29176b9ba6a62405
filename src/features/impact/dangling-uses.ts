// The lines that used a symbol before it was deleted, and now name something that is not there.

import { type Edge, edgesInto, namesOf } from '../../engine/graph/edges.ts';
import { type Graph, symbolsNamed } from '../../engine/graph/graph.ts';
import { containerOf, isSubtype } from '../../engine/graph/hierarchy.ts';
import { importerEdges, importsOf } from '../../engine/graph/imports.ts';
import { contents } from '../../engine/graph/members.ts';
import { namedBy, resolveSite } from '../../engine/graph/sites.ts';
import { isSymbol, type Place, symbolsIn } from '../../engine/graph/symbol.ts';
import { SITE, type Site } from '../../engine/indexer/links.ts';
import type { IndexedFile } from '../../engine/indexer/snapshot.ts';
import { nameOf } from '../../engine/indexer/symbols.ts';
import { OP } from '../../languages/expression.ts';
import type { FileDiff } from '../../platform/git/diff.ts';
import { byPath } from '../../platform/workspace/tree.ts';

/** Maps an old line to its new position, or to the lines that replaced it. */
export function linesNow(line: number, { hunks = [] }: Partial<FileDiff> = {}): [first: number, last: number] {
  let shift = 0;
  for (const { oldStart, oldCount, newStart, newCount } of hunks) {
    if (line < oldStart + Number(oldCount === 0)) break;
    if (line < oldStart + oldCount) return [newStart, newStart + newCount - 1];
    shift += newCount - oldCount;
  }
  return [line + shift, line + shift];
}

/** Whether the site asks for a member of something that is not, or is no longer, known to be the project's. */
function hasOtherReceiver(before: Graph, after: Graph, use: Edge, file: IndexedFile, site: Site): boolean {
  const links = after.links(file);
  const used = namedBy(after, file, site);
  if (site.kind === SITE.import || links.op(used) !== OP.member) return false;
  // A name from an import has the form of a member too.
  const [holder = 0] = links.operands(used);
  if (links.op(holder) === OP.module)
    return !after.resolve(links.name(holder), file) && !before.resolve(links.name(holder), use.file);
  // What is left of a removed type is an unknown name.
  const owner = isSymbol(use.to) ? nameOf(use.to).split('.').at(-2) : undefined;
  return contents(after, after.evaluate(file, holder)).every(
    (value) => value.kind === 'variable' || (value.kind === 'foreign' && value.name !== owner),
  );
}

function leadsNowhere(after: Graph, { to, certainty }: Edge, file: IndexedFile, site: Site): boolean {
  const { name } = site;
  const isMember = 'definition' in to && /^(?:method|field)$/.test(to.definition.kind);
  const { targets, unresolvedOn = [] } = resolveSite(after, file, site);
  if (targets.length > 0) return false;
  // The line may now name a module of the same name.
  const values = after.evaluate(file, namedBy(after, file, site));
  if (isMember && values.some(({ kind }) => kind === 'module')) return false;
  const owners = unresolvedOn.filter((value) => value.kind === 'instance');
  // The value's type was only inferred and is now external: a library's class has replaced the project's own.
  if (isMember && certainty !== 'exact' && owners.length === 0) return false;
  // A base class may use a member that it leaves to its subclasses.
  return !owners.some(
    ({ origin, symbol }) =>
      origin === 'self' &&
      symbolsNamed(after, name).some((member) => {
        const type = containerOf(after, member);
        return type && isSubtype(after, type, symbol);
      }),
  );
}

/** Finds the lines in the current file that correspond to this use and no longer resolve. */
function dangling(before: Graph, after: Graph, use: Edge, names: readonly string[], changes?: FileDiff): Edge[] {
  const file = after.snapshot.file(changes?.path ?? use.file.path);
  if (!file) return [];
  const [first, last] = linesNow(use.line, changes);
  const isThere = ({ line }: { line: number }): boolean => first <= line && line <= last;
  const [was, now] = [importsOf(before, use.file), importsOf(after, file)];
  if (!('definition' in use.to)) {
    const lost = new Set(was.filter(({ files }) => files.some((other) => other === use.to)).map(({ text }) => text));
    return now
      .filter((one) => isThere(one) && one.files.length === 0 && lost.has(one.text))
      .map(({ line }) => ({ ...use, from: file, file, line }));
  }
  // The name may now come from a package outside the project.
  const fromOutside = now.filter(
    ({ text, resolved }) => !resolved && !was.some((old) => old.text === text && old.resolved),
  );
  return names
    .filter((name) => !fromOutside.some(({ text }) => text.split('.').at(-1) === name))
    .flatMap((name) => {
      const lost = after
        .links(file)
        .sites(name)
        .filter(
          (site) =>
            isThere(site) && leadsNowhere(after, use, file, site) && !hasOtherReceiver(before, after, use, file, site),
        );
      // The line may hold the name twice, once for a library, as in `Cell::new(Counter::new())`.
      const others = before
        .links(use.file)
        .sites(name)
        .filter((site) => site.line === use.line && resolveSite(before, use.file, site).targets.length === 0);
      return lost.length > others.length ? lost : [];
    })
    .map((site) => ({ ...use, from: symbolsIn(file)[site.from] ?? file, file, line: site.line }));
}

/** `gone` are places of the graph `before`, and so is each edge's `to`. The rest of an edge is of the graph `after`. */
export function danglingUses(before: Graph, after: Graph, gone: readonly Place[], diff: readonly FileDiff[]): Edge[] {
  const diffs = new Map(diff.map((file) => [file.oldPath ?? file.path, file]));
  const edges = gone.flatMap((place) => {
    const names = 'definition' in place ? [...namesOf(before, place)] : [];
    return ('definition' in place ? edgesInto(before, place) : importerEdges(before, place))
      .filter(({ certainty }) => certainty !== 'possible')
      .flatMap((use) => dangling(before, after, use, names, diffs.get(use.file.path)));
  });
  const seen = new Set<string>();
  return edges
    .filter(({ file, line }) => seen.size < seen.add(`${file.path}:${line}`).size)
    .sort((a, b) => byPath(a.file, b.file) || a.line - b.line);
}
