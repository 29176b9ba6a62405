// A file's definitions while it is being read: how they nest, and which comments and attributes precede each.
import { type Definition, isType, type Kind } from '../../../core/definitions.ts';
import { type Expression, guess, NOTHING, UNKNOWN, union } from '../../../languages/expression.ts';
import type { Node } from '../../../languages/node.ts';
import { type Details, TRAIT } from '../../../languages/recorder.ts';

export interface Assignment {
  name: string;
  value: Expression;
  /** Absent if it must not define a field. */
  node?: Node;
  span?: Node;
  declared?: boolean;
}

export interface Draft {
  node: Node;
  span: Node;
  nameNode: Node;
  name: string;
  kind: Kind;
  line: number;
  endLine: number;
  details: Details;
  value: Expression;
  traits: number;
  /** For a type: what its methods assign to its fields, and its members that are not definitions. */
  fields: Assignment[];
  /** It is set by `settle`. An overload has the index of the definition that it joined. */
  index: number;
  parent?: Draft;
}

const MAX_NAME = 120;

/** What a field holds: its stated type, or else any of the values that it is given. */
export function assignedValue(assignments: readonly Assignment[]): Expression {
  const declared = assignments.find((assignment) => assignment.declared);
  const values = assignments.map(({ value }) => value).filter((value) => value !== NOTHING && value !== UNKNOWN);
  return declared?.value ?? (values.length > 1 ? guess(values) : union(values));
}

export function byName(assignments: readonly Assignment[]): Map<string, Assignment[]> {
  const groups = new Map<string, Assignment[]>();
  for (const one of assignments) if (!groups.get(one.name)?.push(one)) groups.set(one.name, [one]);
  return groups;
}

function standsAlone({ start }: Node, text: string): boolean {
  let before = start - 1;
  while (text[before] === ' ' || text[before] === '\t') before--;
  return before < 0 || text[before] === '\n';
}

export class Drafts {
  readonly all: Draft[] = [];
  readonly #on: (Draft | undefined)[];

  constructor(nodeCount: number) {
    this.#on = new Array(nodeCount);
  }

  add(node: Node, nameNode: Node, kind: Kind, details: Details): Draft {
    const name = (details.name ?? nameNode.text).slice(0, MAX_NAME).replace(/\s+/g, ' ');
    const traits = (details.traits ?? []).reduce<number>((sum, trait) => sum | (trait ? TRAIT[trait] : 0), 0);
    const span = details.span ?? node;
    const draft: Draft = {
      node,
      span,
      nameNode,
      name,
      kind,
      line: nameNode.startLine,
      endLine: (details.through?.at(-1) ?? span).endLine,
      details,
      value: details.value ?? UNKNOWN,
      traits,
      fields: [],
      index: -1,
    };
    this.all.push(draft);
    // Names declared together, as in `a, b int`, share a node and are siblings.
    this.#on[node.id] ??= draft;
    for (const sibling of details.through ?? []) this.#on[sibling.id] ??= draft;
    return draft;
  }

  /** The innermost definition that holds the node. */
  at(node: Node | undefined): Draft | undefined {
    for (let outer = node; outer; outer = outer.parent) {
      const draft = this.#on[outer.id];
      if (draft) return draft;
    }
    return undefined;
  }

  /** The definition that gives `self` its meaning at the node. */
  typeAt(node: Node): Draft | undefined {
    let draft = this.at(node);
    while (draft && !isType(draft.kind) && draft.kind !== 'module' && !draft.details.owner)
      draft = this.at(draft.node.parent);
    return draft;
  }

  /** Defines each field that a type's methods assign and the type does not declare, where it is first assigned. */
  defineAssignedFields(): void {
    const types = this.all.filter(({ fields, kind }) => fields.length > 0 && (isType(kind) || kind === 'module'));
    if (types.length === 0) return;
    const declared = new Set(
      this.all.map(({ details, node, name }) => `${this.at(details.in ?? node.parent)?.node.id} ${name}`),
    );
    const isInConstructor = ({ node }: Assignment): boolean => !!((this.at(node)?.traits ?? 0) & TRAIT.constructor);
    for (const type of types) {
      const groups = byName(type.fields);
      for (const [name, assignments] of groups) {
        const { node, span } = assignments.find(isInConstructor) ?? assignments[0] ?? {};
        if (!node || declared.has(`${type.node.id} ${name}`)) continue;
        const traits = ['assigned' as const, !/^[_#]/.test(name) && ('exported' as const)];
        this.add(node, node, 'field', { name, span, in: type.node, value: assignedValue(assignments), traits });
        groups.delete(name);
      }
      type.fields = [...groups.values()].flat();
    }
  }

  /** Orders and nests the drafts. Unless `overloads` tells them apart, adjacent functions of one name become one. */
  settle(text: string, leading: readonly Node[], overloads: boolean): { kept: Draft[]; definitions: Definition[] } {
    const leadingByEnd = new Map(leading.filter((node) => standsAlone(node, text)).map((node) => [node.endLine, node]));
    const kept: Draft[] = [];
    const lastChild = new Map<Draft | undefined, Draft>();
    for (const draft of this.all.sort((a, b) => a.node.start - b.node.start || a.node.id - b.node.id)) {
      const outer = this.at(draft.details.in ?? draft.node.parent);
      draft.parent = outer && kept[outer.index];
      if (draft.kind === 'function' && draft.parent && isType(draft.parent.kind)) draft.kind = 'method';
      const previous = lastChild.get(draft.parent);
      const repeats =
        previous?.name === draft.name &&
        previous.kind === draft.kind &&
        previous.details.ownerName === draft.details.ownerName;
      const isSignature =
        previous && (previous.traits & (TRAIT.prototype | TRAIT.getter) || draft.traits & TRAIT.getter);
      if (repeats && isSignature && !overloads) {
        draft.index = previous.index;
        previous.endLine = draft.endLine;
        previous.value =
          draft.traits & TRAIT.getter
            ? draft.value
            : previous.traits & TRAIT.getter
              ? previous.value
              : union([previous.value, draft.value]);
        previous.traits = (previous.traits & ~TRAIT.prototype) | draft.traits;
      } else {
        draft.index = kept.push(draft) - 1;
        lastChild.set(draft.parent, draft);
      }
    }
    const definitions = kept.map(({ name, kind, line, endLine, span, parent, details: { ownerName } }): Definition => {
      let { startLine } = span;
      if (startLine > (parent?.line ?? 0)) {
        for (let lead = leadingByEnd.get(startLine - 1); lead; lead = leadingByEnd.get(startLine - 1))
          startLine = lead.startLine;
      }
      return {
        name,
        kind,
        line,
        startLine,
        endLine,
        parent: parent?.index ?? -1,
        ...(ownerName && { owner: ownerName }),
      };
    });
    return { kept, definitions };
  }
}
