// `rename` for a local variable or a parameter.
import { LoreError } from '../../../core/errors.ts';
import { count } from '../../../core/phrases.ts';
import { type Graph, linkingOf } from '../../../engine/graph/graph.ts';
import { resolveSite } from '../../../engine/graph/sites.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { nodesIn } from '../../../languages/check-rules.ts';
import { OP } from '../../../languages/expression.ts';
import type { Node } from '../../../languages/node.ts';
import type { RenameRules, TextEdit } from '../../../languages/refactor-rules.ts';
import { type RefactorContext, rulesOf } from './context.ts';
import { type Doubt, placeDoubts, wordColumns } from './leftovers.ts';
import { namedArguments } from './rename-arguments.ts';
import { refusal } from './rename-guards.ts';
import { inOrder, type SourceText, writeEdits } from './source-text.ts';
import { functionTaking, placeOfNode, type Variable } from './variables.ts';

export interface VariableRenaming {
  graph: Graph;
  variable: Variable;
  from: string;
  to: string;
  force: boolean;
  rules: RenameRules;
  read(file: IndexedFile): Promise<SourceText>;
}

export interface Changes {
  edits: { source: SourceText; edit: TextEdit }[];
  doubts: Doubt[];
}

/** Matches what precedes a parameter's name in Javadoc, JSDoc or Sphinx, or any name that is quoted as code. */
const DOC_PREFIX = /(?:@param +(?:\{.*\} *\[?)?|:(?:param|type) (?:\S+ )?|\{@code |(?<![\w:])`)$/;

const holds = (outer: Node, inner: Node): boolean => outer.start <= inner.start && inner.end <= outer.end;
const isInScope = ({ scopes }: Variable, node: Node): boolean => [...scopes].some((scope) => holds(scope.node, node));

function refuseClash(renaming: VariableRenaming, variable: Variable): void {
  const { source, recording, scopes, declaration } = variable;
  const { to } = renaming;
  const taken = [
    ...recording.uses.filter(({ op }) => op === OP.name).map(({ node }) => node),
    ...recording.variables.map(({ node }) => node),
    ...recording.drafts.all.filter(({ details }) => !details.unbound).map(({ nameNode }) => nameNode),
    ...recording.imports.flatMap(({ node }) => nodesIn(node)),
  ].find((node) => node.text === to && isInScope(variable, node));
  if (taken) throw refusal(renaming, `${placeOfNode(source, taken)} already uses ${to} in its scope`);
  const outer = recording.scopes.holding(declaration, to);
  if (outer && outer !== recording.scopes.file && !scopes.has(outer))
    throw refusal(renaming, `it would hide the ${to} of the block at ${source.file.path}:${outer.node.startLine}`);
}

/** Renames a parameter in the comments above its function and inside it. */
function editsInDocs({ from, to }: VariableRenaming, { source, recording }: Variable, holder: Node): TextEdit[] {
  const documented = source.file.facts.definitions.find(
    ({ line, endLine }) => holder.startLine <= line && line <= holder.endLine && endLine >= holder.endLine,
  );
  const firstLine = documented?.startLine ?? holder.startLine;
  return recording.comments
    .filter(({ startLine, end }) => startLine >= firstLine && end <= holder.end)
    .flatMap(({ text, start }) =>
      wordColumns(text, from)
        .filter((at) => {
          const [before, after] = [text.slice(text.lastIndexOf('\n', at) + 1, at), text.slice(at + from.length)];
          const opensEntry = /^ +$/.test(before) && /^(?: \(.*\))? ?:/.test(after);
          return opensEntry || (DOC_PREFIX.test(before) && !(before.endsWith('`') && !after.startsWith('`')));
        })
        .map((at) => ({ start: start + at, end: start + at + from.length, text: to })),
    );
}

/** Finds the words in the variable's scope that the parser did not explain, and the format strings that may use it. */
function doubtsIn({ graph, from, rules }: VariableRenaming, variable: Variable, edits: readonly TextEdit[]): Doubt[] {
  const { source, recording, scopes } = variable;
  const fields = graph
    .links(source.file)
    .sites(from)
    .filter((site) => resolveSite(graph, source.file, site).targets.length > 0);
  const explained = new Set([
    ...fields.map((site) => source.offsetOf(site)),
    ...[...recording.uses.filter(({ op }) => op !== OP.key), ...recording.variables].map(({ node }) => node.start),
    ...recording.drafts.all.map(({ nameNode }) => nameNode.start),
  ]);
  const reasonFor = (node: Node): string | undefined => {
    if (rules.readsVariablesByName?.test(node.text)) return 'it may read variables by their names';
    if (variable.nodes.has(node) && rules.mayBeKey?.(node)) return 'it may be a key, or this variable';
    const isName = node.text === from && /^(?:simple_|shorthand_\w+_)?identifier/.test(node.type);
    if (isName)
      return explained.has(node.start) || rules.isLabel?.(node) || rules.calleeOfArgument?.(node)
        ? undefined
        : 'it may be this variable';
    const isFilledIn = (at: number): boolean => /[{$]/.test(node.text[at - 1] ?? '');
    return wordColumns(node.text, from).some(isFilledIn) ? 'in a format string' : undefined;
  };
  return [...scopes]
    .flatMap((scope) => nodesIn(scope.node))
    .filter(
      (node) => node.children.length === 0 && !edits.some(({ start, end }) => start < node.end && node.start < end),
    )
    .flatMap((node) => {
      const [reason, [at]] = [reasonFor(node), wordColumns(node.text, from)];
      return reason
        ? { source, offset: node.start + (at ?? 0), reason, word: at === undefined ? undefined : from }
        : [];
    });
}

function changesOf(renaming: VariableRenaming, variable: Variable): Changes {
  const { from, to, rules } = renaming;
  const { source, recording, scopes, nodes } = variable;
  refuseClash(renaming, variable);
  const isOwn = (node: Node): boolean => {
    const scope = recording.scopes.find(node, from, false)?.scope;
    return !!scope && scopes.has(scope);
  };
  const unlinked = [...scopes].flatMap((scope) => rules.unlinkedUses?.(scope.node, from) ?? []).filter(isOwn);
  const isSurelyIt = (node: Node): boolean =>
    !rules.macroCall?.test(source.text.slice(node.end, node.end + 20)) && !rules.mayBeKey?.(node);
  const holder = functionTaking(variable);
  const edits = [
    ...[...nodes, ...unlinked]
      .filter(isSurelyIt)
      .map((node) => rules.shorthandAt?.(node)?.expand(from, to) ?? { start: node.start, end: node.end, text: to }),
    ...(holder ? editsInDocs(renaming, variable, holder) : []),
  ];
  return { edits: edits.map((edit) => ({ source, edit })), doubts: doubtsIn(renaming, variable, edits) };
}

export async function renameVariable(context: RefactorContext, given: Omit<VariableRenaming, 'rules'>): Promise<void> {
  const { variable, from, to } = given;
  const { file } = variable.source;
  if (!linkingOf(file).refactorRules)
    throw new LoreError('refused', `Variables are not followed in ${file.language.name}. Use replace.`);
  const renaming = { ...given, rules: (await rulesOf(file)).rename };
  if (!renaming.rules.isValidName(from, false)) throw refusal(renaming, 'the language gives it this name', 'Leave it.');
  if (!renaming.rules.isValidName(to, false) || to.startsWith('#'))
    throw new LoreError(
      'invalid-input',
      `${to} is not a valid name for ${from} in ${file.language.name}. Choose another.`,
    );
  if (file.facts.summary.flaw) throw refusal(renaming, `${file.path} could not be fully parsed`, 'Use replace.');
  const holder = functionTaking(variable);
  const passed = holder && (await namedArguments(context, renaming, holder));
  const changes = [variable, ...(passed?.overrides ?? [])].map((one) => changesOf(renaming, one));
  const [all, bySource] = [passed ? [...changes, passed] : changes, new Map<SourceText, TextEdit[]>()];
  for (const { source, edit } of all.flatMap(({ edits }) => edits))
    if (!bySource.get(source)?.push(edit)) bySource.set(source, [edit]);
  for (const [source, edits] of bySource) writeEdits(context.draft, source.file.path, source, edits);
  const places = count([...bySource.values()].flatMap(inOrder).length, 'place');
  context.reports.push({
    summary: `Renamed the ${holder ? 'parameter' : 'variable'} ${from} to ${to}: ${places} in ${count(bySource.size, 'file')}.`,
    renamed: { from, to },
    doubts: placeDoubts(
      all.flatMap(({ doubts }) => doubts),
      (source) => bySource.get(source) ?? [],
      (path) => path,
    ),
  });
}
