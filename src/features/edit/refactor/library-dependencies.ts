// Finds the ways in which a library depends on a member's name, which a rename would break: the member's type or a
// subtype has a base from a library, a library's value is used as the member's interface, or a value that has the
// member is passed to a library.
//
// Each case is first checked without the library. Those that cannot be ruled out are checked again with its installed
// source.
import { type Graph, hasTrait } from '../../../engine/graph/graph.ts';
import { containerOf, subtypesOf } from '../../../engine/graph/hierarchy.ts';
import { parentOf, type Sym } from '../../../engine/graph/symbol.ts';
import { deadCodeRulesOf } from '../../../engine/graph/visibility.ts';
import type { Links } from '../../../engine/indexer/links.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import type { Project } from '../../../project/project.ts';
import { isMember } from './family.ts';
import { filesNear, flowsIn } from './flows.ts';
import { judgeFlow } from './library-flows.ts';
import { LibraryGraph } from './library-graph.ts';
import { isCertain, judgeBases, type Verdict } from './library-members.ts';
import type { Renaming } from './rename-uses.ts';
import type { SourceText } from './source-text.ts';

export interface LibraryDependency extends Verdict {
  source: SourceText;
  offset: number;
}

interface Question extends Pick<LibraryDependency, 'source' | 'offset'> {
  judge(graph: Graph): Verdict | undefined;
}

/** Whether code outside the project could reach the member by its name. */
function isReachable({ graph, rules }: Renaming, member: Sym): boolean {
  const { overriding = 'exported' } = deadCodeRulesOf(member.file);
  const isVisible =
    overriding === 'any' || hasTrait(graph, member, 'exported') || hasTrait(graph, member, 'usedImplicitly');
  const isMethod = member.definition.kind === 'method' && !hasTrait(graph, member, 'static');
  const isDuckTyped = rules.isDuckTyped && (member.definition.kind === 'method' || member.definition.kind === 'field');
  return overriding !== 'marked' && isMember(member) && isVisible && (isMethod || !!isDuckTyped);
}

/** The types that have one of the members, each with that member. */
function holdersOf(renaming: Renaming): Map<Sym, Sym> {
  const { graph, family } = renaming;
  const members = [...family].filter((member) => isReachable(renaming, member));
  const own = members.flatMap((member) => {
    const holder = containerOf(graph, member) ?? parentOf(member);
    return holder ? [[holder, member] as const] : [];
  });
  const inherited = own.flatMap(([holder]) => subtypesOf(graph, holder).map((type) => [type, type] as const));
  return new Map([...inherited, ...own]);
}

/** `isUsed` is whether the project itself uses the member. */
export async function libraryDependencies(
  project: Project,
  renaming: Renaming,
  isUsed: boolean,
): Promise<LibraryDependency[]> {
  const { graph, read, rules, from } = renaming;
  const holders = holdersOf(renaming);
  const questions: Question[] = [];
  const links = new Map<IndexedFile, Links>();
  for (const [type, { file, definition }] of holders) {
    const source = await read(file);
    const offset = source.offsetOf({ line: definition.line, column: 0 });
    questions.push({ source, offset, judge: (within) => judgeBases(within, renaming, type, from) });
  }
  for (const file of rules.flowsAt ? filesNear(graph, [...holders.keys()]) : []) {
    const found = await flowsIn(await read(file));
    if (found) links.set(file, found.links);
    for (const flow of found?.flows ?? [])
      questions.push({ ...flow, judge: (within) => judgeFlow({ ...renaming, graph: within, flow, isUsed }) });
  }
  const libraries = new LibraryGraph(project, graph, links);
  const withoutLibraries = libraries.current();
  const open = questions.filter(({ judge }) => judge(withoutLibraries));
  const verdicts = await libraries.ask(
    (within) => open.map(({ judge }) => judge(within)),
    (all) => all.some(isCertain),
  );
  return open.flatMap(({ source, offset }, index) => {
    const verdict = verdicts[index];
    return verdict ? { ...verdict, source, offset } : [];
  });
}

/** Returns the reason if the new name would certainly override a library's member. */
export async function libraryClash(project: Project, renaming: Renaming): Promise<string | undefined> {
  const types = [...holdersOf(renaming).keys()];
  const verdict = await new LibraryGraph(project, renaming.graph, new Map()).ask(
    (within) => types.map((type) => judgeBases(within, renaming, type, renaming.to)).find(isCertain),
    isCertain,
  );
  return verdict?.reason;
}
