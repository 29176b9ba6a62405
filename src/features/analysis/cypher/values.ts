// The properties of nodes and relationships, and how values compare.
import { type Graph, hasTrait } from '../../../engine/graph/graph.ts';
import { fileOf, type Place, refOf } from '../../../engine/graph/symbol.ts';
import { nameOf, referenceTo } from '../../../engine/indexer/symbols.ts';
import { fileName } from '../../../platform/workspace/paths.ts';
import type { Relationship } from './relationships.ts';
import type { Operator, Scalar } from './syntax.ts';

export type Element = Place | Relationship;
export type Value = Scalar | Element;

export const isRelationship = (value: Value): value is Relationship =>
  typeof value === 'object' && value !== null && 'type' in value;

export function propertyOf(graph: Graph, element: Element, name: string): Scalar {
  if (isRelationship(element)) return element[name as 'path' | 'line' | 'certainty'];
  const file = fileOf(element);
  const symbol = 'definition' in element ? element : undefined;
  const { startLine, endLine } = symbol?.definition ?? { startLine: 1, endLine: file.facts.summary.lineCount };
  switch (name) {
    case 'name':
      return symbol?.definition.name ?? fileName(file.path);
    case 'qualifiedName':
      return symbol ? nameOf(symbol) : file.path;
    case 'ref':
      return symbol ? referenceTo(symbol) : file.path;
    case 'path':
      return file.path;
    case 'kind':
      return symbol?.definition.kind ?? 'file';
    case 'language':
      return file.language.name;
    case 'line':
      return symbol?.definition.line ?? 1;
    case 'exported':
      return symbol ? hasTrait(graph, symbol, 'exported') : null;
    case 'test':
      return file.purpose === 'test' || (!!symbol && hasTrait(graph, symbol, 'test'));
    default:
      return name === 'startLine' ? startLine : name === 'endLine' ? endLine : endLine - startLine + 1;
  }
}

export function hasLabel(graph: Graph, node: Place, label: string): boolean {
  if (!('definition' in node)) return label === 'File';
  if (label === 'Test') return hasTrait(graph, node, 'test');
  return label === 'Symbol' || label.toLowerCase() === node.definition.kind;
}

/** Converts a value for the answer, in which a node is shown as its reference. */
export function shown(graph: Graph, value: Value): Scalar {
  if (isRelationship(value)) return `${value.type} at ${value.path}:${value.line}`;
  return typeof value === 'object' && value ? propertyOf(graph, value, 'ref') : value;
}

/** Equal for equal values. Overloads share a reference, so their position tells them apart. */
export function identityOf(value: Value): string {
  if (isRelationship(value)) return `${identityOf(value.from)} ${value.type} ${identityOf(value.to)}`;
  if (typeof value !== 'object' || !value) return JSON.stringify(value);
  return 'definition' in value ? `@${value.index} ${value.file.path}` : `@ ${refOf(value)}`;
}

/** As in Cypher, the answer is null if it cannot be known. */
export function compare(operator: Operator, a: Value, b: Value): boolean | null {
  if (a === null || b === null) return null;
  if (operator === '=' || operator === '<>') {
    const isSame = a === b || (isRelationship(a) && identityOf(a) === identityOf(b));
    return isSame === (operator === '=');
  }
  if (typeof a !== typeof b || typeof a === 'object' || typeof b === 'object') return null;
  if (operator === '<' || operator === '>=') return a < b === (operator === '<');
  if (operator === '>' || operator === '<=') return a > b === (operator === '>');
  if (typeof a !== 'string' || typeof b !== 'string') return null;
  return operator === 'CONTAINS' ? a.includes(b) : operator === 'STARTS' ? a.startsWith(b) : a.endsWith(b);
}

/** Null comes last. */
export function order(a: Scalar, b: Scalar): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return a < b ? -1 : a > b ? 1 : 0;
}
