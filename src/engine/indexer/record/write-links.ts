// Writes a finished recording in the form that the linker reads.
import { type Expression, guess, NOTHING, OP, object, union } from '../../../languages/expression.ts';
import type { Linking } from '../../../languages/language.ts';
import type { Node } from '../../../languages/node.ts';
import { TRAIT } from '../../../languages/recorder.ts';
import { type Declaration, KIND_BITS, SITE, type StoredImport, type StoredLinks } from '../links.ts';
import type { Draft } from './drafts.ts';
import { ExpressionTable } from './expression-table.ts';
import type { Placed, Recording } from './recording.ts';
import { writeWordRoles } from './write-word-roles.ts';

function spelling({ op, label, operands: [of] }: Expression): string {
  return op === OP.member && of ? [spelling(of), label].filter(Boolean).join('.') : String(label || '');
}

/** The name under which other files know the value, if it has one. */
function knownAs(value: Expression): string | undefined {
  if (value.op === OP.module) return 'default';
  if (value.op === OP.guess && value.operands.length === 1) return knownAs(value.operands[0] as Expression);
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

function fieldsOf({ fields }: Draft): Expression {
  const values = new Map<string, Expression[]>();
  for (const [name, value] of fields)
    if (value !== NOTHING && !values.get(name)?.push(value)) values.set(name, [value]);
  return object([...values].map(([name, all]) => [name, all.length > 1 ? guess(all) : union(all)]));
}

function writeSites(recording: Recording, table: ExpressionTable): { sites: number[]; siteNodes: Node[] } {
  const { uses, scopes, drafts, imports } = recording;
  const importNodes = new Set(imports.map(({ node }) => node));
  const lastImport = imports.reduce((last, { node }) => Math.max(last, node.end), 0);
  const inImport = (node: Node | undefined): boolean => !!node && (importNodes.has(node) || inImport(node.parent));
  const lineStarts = [0, ...Array.from(scopes.file.node.text.matchAll(/\n/g), ({ index }) => index + 1)];
  const lastOffset = new Map<number, number>();
  const siteNodes: Node[] = [];
  const sites: number[] = [];
  for (const use of uses) {
    let name = String(use.label);
    const found = use.op === OP.name ? scopes.find(use.node, name, use.skipVariables ?? false) : undefined;
    const value = use.op === OP.union ? use.operands[0] : found?.isVariable ? found.value : undefined;
    if (value?.op === OP.selfType && use.call) name = drafts.typeAt(use.node)?.name ?? name;
    else if (value?.op === OP.super && use.call) name = 'super';
    else if (value?.op === OP.either && use.op === OP.union) name = String(use.label);
    // A variable is no symbol, unless it took a member's value and name, as in `const { flush } = cache`.
    else if (value && !(value.op === OP.member && value.label === name && use.call)) continue;

    const expressionId = use.call
      ? table.idOf(use.call)
      : use.op === OP.name
        ? table.idOfName(use, found)
        : table.idOf(use);
    if (!use.call && lastOffset.get(expressionId) === use.node.start) continue;
    lastOffset.set(expressionId, use.node.start);
    const kind = use.call
      ? SITE.call
      : use.node.start < lastImport && inImport(use.node)
        ? SITE.import
        : SITE.reference;
    const from = drafts.at(use.node)?.index ?? -1;
    const column = use.node.start - (lineStarts[use.node.startLine - 1] ?? 0);
    siteNodes.push(use.node);
    sites.push(table.nameId(name), expressionId, use.node.startLine, ((from + 1) << KIND_BITS) | kind, column);
  }
  return { sites, siteNodes };
}

export function writeLinks(recording: Recording, kept: readonly Draft[], linking: Linking): StoredLinks {
  const { scopes } = recording;
  const table = new ExpressionTable(recording, linking);
  const optionalId = (expression: Expression | undefined): number | undefined =>
    (expression && table.idOf(expression)) || undefined;
  const { sites, siteNodes } = writeSites(recording, table);

  const topNamespaces = kept.filter(({ parent }) => !parent).map(({ node }) => namespaceAt(node, recording.namespaces));
  const namespaces = [
    ...new Set(topNamespaces.length > 0 ? topNamespaces : [namespaceAt(scopes.file.node, recording.namespaces)]),
  ];
  const declarations = kept.map((draft): Declaration => {
    const { bases, owner, receiver, typeParameters } = draft.details;
    const namespace = draft.parent ? namespaces[0] : namespaceAt(draft.node, recording.namespaces);
    return {
      traits: draft.traits || undefined,
      value: optionalId(draft.value),
      bases: bases?.length ? bases.map((base) => table.idOf(base)) : undefined,
      owner: optionalId(owner),
      receiver: optionalId(receiver),
      fields: draft.fields.length > 0 ? optionalId(fieldsOf(draft)) : undefined,
      typeParameters: typeParameters?.length ? typeParameters.map(({ name }) => name?.text ?? '') : undefined,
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
    aliases: renamed.flatMap(([to, value]) => {
      const from = knownAs(value);
      return from && to !== '*' && to !== from ? [[from, to, table.idOf(value)] as [string, string, number]] : [];
    }),
    namespaces,
    wordRoles: writeWordRoles(recording, siteNodes),
    isEntryPoint: recording.isEntryPoint,
    names: table.names,
    expressions: table.expressions,
  };
}
