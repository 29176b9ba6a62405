// Local variables and parameters. The index does not keep them, so they are found in a file's own scopes.
import { LoreError } from '../../../core/errors.ts';
import { someOf } from '../../../core/phrases.ts';
import type { CodeReference } from '../../../core/references.ts';
import type { Graph } from '../../../engine/graph/graph.ts';
import type { Recording } from '../../../engine/indexer/record/recording.ts';
import type { Scope } from '../../../engine/indexer/record/scopes.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { findSymbols } from '../../../engine/indexer/symbols.ts';
import { OP } from '../../../languages/expression.ts';
import type { Node } from '../../../languages/node.ts';
import type { SourceText } from './source-text.ts';

export interface Variable {
  source: SourceText;
  recording: Recording;
  name: string;
  /** There are several if a branch narrows its type, or a function's body declares a parameter again. */
  scopes: Set<Scope>;
  /** The first of the places that declare or assign it. */
  declaration: Node;
  /** All the places that spell it. */
  nodes: Set<Node>;
}

export const placeOfNode = (source: SourceText, { start }: Node): string => {
  const { line, column } = source.positionOf(start);
  return `${source.file.path}:${line}:${column + 1}`;
};

/** The function that has the variable as a parameter. */
export function functionTaking({ scopes, declaration }: Variable): Node | undefined {
  const holder = [...scopes].find((scope) => scope.function)?.node;
  const body = holder?.field('body') ?? holder?.child('function_body');
  return !body || declaration.end <= body.start ? holder : undefined;
}

export function variablesNamed(source: SourceText, recording: Recording, name: string): Variable[] {
  const { scopes, uses, variables } = recording;
  const declared = variables.filter(({ node }) => node.text === name);
  const used = uses
    .filter(({ op, label, node }) => op === OP.name && label === name && node.text === name)
    .map(({ node, skipVariables = false }) => ({
      node,
      scope: scopes.find(node, name, skipVariables)?.scope ?? scopes.file,
    }));
  // Scopes that share an occurrence hold the same variable.
  const groups = new Map<Scope | Node, Set<Scope | Node>>();
  const join = (a: Scope | Node, b: Scope | Node): void => {
    const [group = new Set([a]), other = new Set([b])] = [groups.get(a), groups.get(b)];
    for (const part of group === other ? [] : other) groups.set(part, group.add(part));
    groups.set(a, group);
  };
  for (const { node, scope } of [...declared, ...used]) join(scope, node);
  for (const { scope } of declared) {
    const outer = scopes.at(scope.node.parent);
    const isBody = !scope.function && outer.function && outer.node === scope.node.parent;
    if (isBody && outer.bindings.has(name)) join(outer, scope);
  }
  const isVariableIn = ({ bindings }: Scope): boolean =>
    !!bindings.get(name)?.every(({ kind }) => kind === 'declared' || kind === 'assigned');
  return [...new Set(groups.values())].flatMap((group) => {
    const own = new Set([...group].filter((part) => 'bindings' in part));
    const nodes = [...group].filter((part): part is Node => !('bindings' in part)).sort((a, b) => a.start - b.start);
    const declaration = nodes.find((node) => declared.some((one) => one.node === node));
    return declaration && [...own].every(isVariableIn)
      ? { source, recording, name, scopes: own, declaration, nodes: new Set(nodes) }
      : [];
  });
}

async function variablesIn(source: SourceText, isWanted: (node: Node) => boolean): Promise<Variable[]> {
  const recording = await source.record();
  const places = recording ? [...recording.variables, ...recording.uses].map(({ node }) => node) : [];
  const names = new Set(places.filter(isWanted).map(({ text }) => text));
  return [...names]
    .flatMap((name) => (recording ? variablesNamed(source, recording, name) : []))
    .filter(({ nodes }) => [...nodes].some(isWanted));
}

/**
 * Finds a variable by `path:line:column`, by the line that declares it, or by its name qualified with its function or
 * file.
 */
export async function findVariable(
  graph: Graph,
  read: (file: IndexedFile) => Promise<SourceText>,
  reference: string,
  { path, symbol, span, column }: CodeReference & { column?: number },
): Promise<Variable | undefined> {
  const file = span || symbol ? graph.snapshot.file(path) : undefined;
  const found: Variable[] = [];
  if (file && span) {
    const source = await read(file);
    const offset = source.offsetOf({ line: span.startLine, column: column ?? 0 });
    const isOnLine = (node: Node): boolean => node.startLine === span.startLine;
    const onLine = await variablesIn(
      source,
      (node) => isOnLine(node) && (column === undefined || (node.start <= offset && offset < node.end)),
    );
    found.push(...onLine.filter(({ declaration }) => column !== undefined || isOnLine(declaration)));
  } else {
    const [, outer, name] = /^(?:(.+)\.)?([^.]+)$/.exec(symbol ?? reference) ?? [];
    const holders = outer
      ? findSymbols(file ? [file] : graph.files, outer)
      : file
        ? [{ file, definition: undefined }]
        : [];
    for (const holder of holders) {
      const { line = 0, endLine = Number.POSITIVE_INFINITY } = holder.definition ?? {};
      const isInside = (node: Node): boolean =>
        node.text === name && line <= node.startLine && node.startLine <= endLine;
      const inside = await variablesIn(await read(holder.file), isInside);
      found.push(...inside.filter(({ declaration }) => isInside(declaration)));
    }
  }
  if (found.length < 2) return found[0];
  const choices = found.map(({ source, declaration, name }) => `${placeOfNode(source, declaration)} (${name})`);
  throw new LoreError('refused', `${reference} is ambiguous. Give one of these as the target: ${someOf(choices, 8)}.`);
}
