// The lines that used a symbol before it was deleted, and now name something that is not there.
import type { FileDiff } from '../git/diff.ts';
import { type Edge, edgesInto, namesOf } from '../graph/edges.ts';
import type { Graph } from '../graph/graph.ts';
import { importerEdges, importsOf } from '../graph/imports.ts';
import { resolveSite } from '../graph/sites.ts';
import { type Place, symbolsIn } from '../graph/symbol.ts';

/** Where a line went: itself, or the lines that took its place. */
function linesNow(line: number, { hunks = [] }: Partial<FileDiff> = {}): [first: number, last: number] {
  let shift = 0;
  for (const { oldStart, oldCount, newStart, newCount } of hunks) {
    if (line < oldStart + Number(oldCount === 0)) break;
    if (line < oldStart + oldCount) return [newStart, newStart + newCount - 1];
    shift += newCount - oldCount;
  }
  return [line + shift, line + shift];
}

/** `gone` are places of the graph `before`, and so is each edge's `to`. The rest of an edge is of the graph `after`. */
export function leftBehind(before: Graph, after: Graph, gone: readonly Place[], diff: readonly FileDiff[]): Edge[] {
  const diffs = new Map(diff.map((file) => [file.oldPath ?? file.path, file]));
  const edges = gone.flatMap((place) => {
    const names = 'definition' in place ? [...namesOf(before, place)] : [];
    const uses = 'definition' in place ? edgesInto(before, place) : importerEdges(before, place);
    return uses.flatMap((use): Edge[] => {
      const changes = diffs.get(use.file.path);
      const file = after.snapshot.file(changes?.path ?? use.file.path);
      if (!file || use.certainty === 'possible') return [];
      const [first, last] = linesNow(use.line, changes);
      const isThere = ({ line }: { line: number }): boolean => first <= line && line <= last;
      if (!('definition' in place)) {
        const was = importsOf(before, use.file).filter(({ files }) => files.includes(place));
        return importsOf(after, file)
          .filter((now) => isThere(now) && now.files.length === 0 && was.some(({ text }) => text === now.text))
          .map(({ line }) => ({ ...use, from: file, file, line }));
      }
      return names
        .flatMap((name) => after.links(file).sites(name))
        .filter((site) => {
          // In a rewritten line, the name may now mean something from outside the project.
          const { targets, unfoundOn } = isThere(site) ? resolveSite(after, file, site) : { targets: [site] };
          return targets.length === 0 && (unfoundOn !== undefined || !isImportedAnew(site.name));
        })
        .map((site) => ({ ...use, from: symbolsIn(file)[site.from] ?? file, file, line: site.line }));

      function isImportedAnew(name: string): boolean {
        const old = new Set(importsOf(before, use.file).map(({ text }) => text));
        return importsOf(after, file ?? use.file).some(
          ({ text, resolved }) => !resolved && !old.has(text) && text.endsWith(name),
        );
      }
    });
  });
  return [...new Map(edges.toReversed().map((edge) => [`${edge.file.path}:${edge.line}`, edge])).values()].reverse();
}
