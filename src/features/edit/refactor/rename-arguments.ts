// What changes with a parameter outside its function: the arguments that name it, and the same parameter of overrides.
import { edgesInto } from '../../../engine/graph/edges.ts';
import { type Graph, hasTrait } from '../../../engine/graph/graph.ts';
import { containerOf } from '../../../engine/graph/hierarchy.ts';
import { findOccurrences } from '../../../engine/graph/occurrences.ts';
import { signatureOf } from '../../../engine/graph/overloads.ts';
import { resolveSite } from '../../../engine/graph/sites.ts';
import { isSymbol, type Sym, symbolsIn } from '../../../engine/graph/symbol.ts';
import { canSee } from '../../../engine/graph/visibility.ts';
import { WORD_ROLE } from '../../../engine/indexer/word-roles.ts';
import type { Node } from '../../../languages/node.ts';
import { type RefactorContext, rulesOf } from './context.ts';
import { familyOf } from './family.ts';
import { wordColumns } from './leftovers.ts';
import { libraryDependencies } from './library-dependencies.ts';
import { FORCE, refusal } from './rename-guards.ts';
import type { Changes, VariableRenaming } from './rename-variable.ts';
import { functionTaking, type Variable, variablesNamed } from './variables.ts';

function symbolOf({ source, recording }: Variable, holder: Node | undefined): Sym | undefined {
  const name = recording.drafts.all.find(({ node }) => node === holder)?.nameNode;
  return symbolsIn(source.file).find(
    ({ definition }) => definition.line === name?.startLine && definition.name === name.text,
  );
}

/** The functions that take any arguments and may pass them on to one of these. */
function forwardersTo(graph: Graph, functions: ReadonlySet<Sym>): Set<Sym> {
  const reached = new Set(functions);
  for (const callee of reached)
    for (const { from } of edgesInto(graph, callee))
      if (isSymbol(from) && signatureOf(graph, from)?.rest) reached.add(from);
  return reached;
}

async function sameParameterOf(renaming: VariableRenaming, others: readonly Sym[]): Promise<Variable[]> {
  const found: Variable[] = [];
  for (const other of others) {
    const source = await renaming.read(other.file);
    const recording = await source.record();
    const named = recording ? variablesNamed(source, recording, renaming.from) : [];
    found.push(...named.filter((variable) => symbolOf(variable, functionTaking(variable)) === other));
  }
  return found;
}

async function refuseIfBoundByName(
  context: RefactorContext,
  renaming: VariableRenaming,
  target: Sym,
  family: ReadonlySet<Sym>,
): Promise<void> {
  const { graph, rules } = renaming;
  const { name } = target.definition;
  const isCalledByFramework = (['test', 'provider', 'usedImplicitly'] as const).some((trait) =>
    hasTrait(graph, target, trait),
  );
  if (rules.isDuckTyped && isCalledByFramework && !rules.libraryMembers?.test(name))
    throw refusal(renaming, `a decorator or a test runner may pass it to ${name} by its name`, FORCE);
  if (hasTrait(graph, target, 'constructor')) return;
  const dependencies = await libraryDependencies(
    context.draft.project,
    { ...renaming, target, family, from: name },
    true,
  );
  const certain = dependencies.find(({ strength }) => strength === 'certain');
  if (certain) throw refusal(renaming, `a library calls ${name}, and may pass it by its name`, FORCE);
}

export async function namedArguments(
  context: RefactorContext,
  renaming: VariableRenaming,
  holder: Node,
): Promise<(Changes & { overrides: Variable[] }) | undefined> {
  const { graph, variable, from, to, rules, force, read } = renaming;
  if (!force && rules.isBoundByName?.(variable.declaration))
    throw refusal(renaming, 'a framework may fill it by its name', FORCE);
  const target = rules.calleeOfArgument && symbolOf(variable, holder);
  if (!target) return undefined;
  const isConstructor = hasTrait(graph, target, 'constructor');
  const family = isConstructor ? new Set([target]) : familyOf(graph, target, rules);
  if (!force) await refuseIfBoundByName(context, renaming, target, family);
  const forwarders = forwardersTo(graph, family);
  const edges = [...family].flatMap((member) => edgesInto(graph, member));
  const { name } = ((isConstructor && containerOf(graph, target)) || target).definition;
  const changes: Changes = { edits: [], doubts: [] };
  for (const occurrence of await findOccurrences(graph, [from])) {
    const { file, role } = occurrence;
    if (role === WORD_ROLE.comment || role === WORD_ROLE.local || !canSee(graph, file, target)) continue;
    const source = await read(file);
    const node = await source.nodeAt(occurrence, from);
    const callee = (await rulesOf(file)).rename.calleeOfArgument?.(node);
    if (!callee) continue;
    const called = graph
      .links(file)
      .sites(callee.text)
      .filter((site) => source.offsetOf(site) === callee.start)
      .flatMap((site) => resolveSite(graph, file, site).targets.map(({ symbol }) => symbol));
    const isPassedWithIt = wordColumns(node.parent?.parent?.text ?? '', name).length > 0;
    const mayBeIt = callee.text === name || isPassedWithIt || edges.some(({ kind }) => kind === 'reference');
    if (called.some((symbol) => family.has(symbol)))
      changes.edits.push({ source, edit: { start: node.start, end: node.end, text: to } });
    else if (called.some((symbol) => forwarders.has(symbol)) || (called.length === 0 && mayBeIt) || isPassedWithIt)
      changes.doubts.push({ source, offset: node.start, word: from, reason: `it may be passed to ${name}` });
  }
  for (const { file, line, column = 0 } of edges) {
    const source = await read(file);
    const [called = ''] = /^\w*/.exec(source.lines()[line - 1]?.slice(column) ?? '') ?? [];
    const node = await source.nodeAt({ line, column }, called);
    if (rules.spreadsArguments?.(node))
      changes.doubts.push({ source, offset: node.start, reason: `its arguments may hold ${from}` });
  }
  const others = [...family].filter((member) => member !== target);
  return { ...changes, overrides: await sameParameterOf(renaming, others) };
}
