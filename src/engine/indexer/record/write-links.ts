// Writes a finished recording in the form that the linker reads.

import { lineStartsOf } from '../../../core/text.ts';
import { type Expression, OP, object, union } from '../../../languages/expression.ts';
import type { Linking } from '../../../languages/language.ts';
import type { Node } from '../../../languages/node.ts';
import { TRAIT } from '../../../languages/recorder.ts';
import { writtenName } from '../../../languages/template-names.ts';
import { type Declaration, KIND_BITS, SITE, type StoredImport, type StoredLinks } from '../links.ts';
import { assignedValue, byName, type Draft } from './drafts.ts';
import { ExpressionTable } from './expression-table.ts';
import type { Placed, Recording } from './recording.ts';
import { writeStoredFunctions } from './write-stored-functions.ts';
import { writeWordRoles } from './write-word-roles.ts';

function spelling({ op, label, operands: [of] }: Expression): string {
  return op === OP.member && of ? [spelling(of), label].filter(Boolean).join('.') : String(label || '');
}

/** The name under which other files know the value, if it has one. */
function knownAs(value: Expression): string | undefined {
  if (value.op === OP.module) return 'default';
  if ((value.op === OP.guess || value.op === OP.either) && value.operands.length === 1)
    return knownAs(value.operands[0] as Expression);
  return value.op === OP.definition
    ? (value as Placed).draft?.name
    : typeof value.label === 'string'
      ? value.label
      : undefined;
}

function namespaceAt(node: Node, namespaces: ReadonlyMap<Node, string>): string {
  const parts: string[] = [];
  for (let outer: Node | undefined = node; outer && namespaces.size > 0; outer = outer.parent)
    parts.unshift(namespaces.get(outer) ?? '');
  return parts.filter(Boolean).join('.');
}

const fieldsOf = ({ fields }: Draft): Expression =>
  object([...byName(fields)].map(([name, assignments]) => [name, assignedValue(assignments)]));

/** Uses of a local variable are left out, unless the variable is called and may hold a function. */
const mayHoldFunction = ({ op }: Expression, { callOperator }: Linking): boolean =>
  op === OP.member || op === OP.name || op === OP.call || (op === OP.instance && callOperator !== undefined);

function writeSites(
  recording: Recording,
  table: ExpressionTable,
  linking: Linking,
): { sites: number[]; siteNodes: Node[] } {
  const { uses, scopes, drafts, imports } = recording;
  const importNodes = new Set(imports.map(({ node }) => node));
  const lastImport = imports.reduce((last, { node }) => Math.max(last, node.end), 0);
  const inImport = (node: Node | undefined): boolean => !!node && (importNodes.has(node) || inImport(node.parent));
  const lineStarts = lineStartsOf(scopes.file.node.text);
  const lastOffset = new Map<number, number>();
  const siteNodes: Node[] = [];
  const sites: number[] = [];
  uses.forEach((use) => {
    let name = String(use.label);
    const found = use.op === OP.name ? scopes.find(use.node, name, use.skipVariables ?? false) : undefined;
    const value = use.op === OP.union ? use.operands[0] : found?.isVariable ? found.value : undefined;
    if (value?.op === OP.selfType && use.call) name = drafts.typeAt(use.node)?.name ?? name;
    else if (value?.op === OP.super && use.call) name = 'super';
    else if (value?.op === OP.either && use.op === OP.union) name = String(use.label);
    else if (value && !(use.call && mayHoldFunction(value, linking))) return;

    const expressionId = use.call
      ? table.idOf(use.call)
      : use.op === OP.name
        ? table.idOfName(use, found)
        : table.idOf(use);
    // Nothing says what type the literal has, so its key names no field.
    if (use.op === OP.key && expressionId === 0) return;
    if (!use.call && lastOffset.get(expressionId) === use.node.start) return;
    lastOffset.set(expressionId, use.node.start);
    const kind = use.call
      ? SITE.call
      : use.node.start < lastImport && inImport(use.node)
        ? SITE.import
        : SITE.reference;
    const from = drafts.at(use.node)?.index ?? -1;
    const column = use.node.start - (lineStarts[use.node.startLine - 1] ?? 0);
    if (!use.isImplied) siteNodes.push(use.node);
    sites.push(table.nameId(name), expressionId, use.node.startLine, ((from + 1) << KIND_BITS) | kind, column);
  });
  return { sites, siteNodes };
}

export function writeLinks(recording: Recording, kept: readonly Draft[], linking: Linking): StoredLinks {
  const { scopes } = recording;
  const table = new ExpressionTable(recording, linking);
  const optionalId = (expression: Expression | undefined): number | undefined =>
    (expression && table.idOf(expression)) || undefined;
  const { sites, siteNodes } = writeSites(recording, table, linking);

  const topNamespaces = kept.filter(({ parent }) => !parent).map(({ node }) => namespaceAt(node, recording.namespaces));
  const namespaces = [
    ...new Set(topNamespaces.length > 0 ? topNamespaces : [namespaceAt(scopes.file.node, recording.namespaces)]),
  ];
  const declarations = kept.map((draft): Declaration => {
    const { bases, owner, receiver, typeParameters, signature } = draft.details;
    const namespace = draft.parent ? namespaces[0] : namespaceAt(draft.node, recording.namespaces);
    return {
      traits: draft.traits || undefined,
      value: optionalId(draft.value),
      bases: bases?.length ? bases.map((base) => table.idOf(base)) : undefined,
      owner: optionalId(owner),
      receiver: optionalId(receiver),
      fields: draft.fields.length > 0 ? optionalId(fieldsOf(draft)) : undefined,
      typeParameters: typeParameters?.length ? typeParameters.map(({ name }) => name?.text ?? '') : undefined,
      signature,
      namespace: namespace === namespaces[0] ? undefined : namespace,
    };
  });

  const isOffered = ({ value, kind }: { value: Expression; kind: string }): boolean =>
    linking.visibility === 'file' ? kind !== 'assigned' : !!(((value as Placed).draft?.traits ?? 0) & TRAIT.exported);
  const offered = [...scopes.file.bindings].flatMap(([name, bindings]) => {
    const values = bindings.filter(isOffered).map(({ value }) => value);
    return values.length > 0 ? [[name, union(values)] as const] : [];
  });
  const renamed = [...recording.exports, ...recording.imports.map(({ as = '*', value }) => [as, value] as const)];
  const imports = recording.imports.map(({ node, value, as, exported, everywhere }): StoredImport => {
    const reach = exported === 'only' ? 'exported' : exported || linking.visibility === 'file' ? 'both' : 'imported';
    const lazy = scopes.functionAt(node) !== scopes.file || undefined;
    return {
      expressionId: table.idOf(value),
      line: node.startLine,
      text: spelling(value),
      wildcard: as === '*' ? reach : undefined,
      lazy,
      everywhere: everywhere || undefined,
    };
  });
  return {
    sites,
    declarations,
    imports,
    exports: [...offered, ...recording.exports].map(([name, value]) => [name, table.idOf(value)]),
    aliases: renamed.flatMap(([name, value]) => {
      const [from, to] = [knownAs(value), writtenName(name)];
      return from && to !== '*' && to !== from ? [[from, to, table.idOf(value)] as [string, string, number]] : [];
    }),
    namespaces,
    wordRoles: writeWordRoles(recording, siteNodes),
    storedFunctions: writeStoredFunctions(recording, kept, table),
    isEntryPoint: recording.isEntryPoint,
    names: table.names,
    expressions: table.expressions,
  };
}
