// The facts that linking reads: a file's uses of names, imports, exports, and what its definitions stand for.
// The expressions are those of `languages/expression.ts`, after their names have been looked up in the file's scopes.
import { isGlobalName, OP, type Op } from '../../languages/expression.ts';

export const SITE = { call: 0, reference: 1, import: 2 } as const;

export type SiteKind = (typeof SITE)[keyof typeof SITE];

/** The numbers that `StoredLinks.sites` holds for each: name, expression, line, enclosing definition with kind, and column. */
const SITE_FIELDS = 5;

/** The label of these operations is a position in `names`. */
export const NAMED_OPS: ReadonlySet<Op> = new Set([
  OP.free,
  OP.freeType,
  OP.module,
  OP.member,
  OP.key,
  OP.property,
  OP.foreign,
  OP.typeVariable,
  OP.provided,
]);

export interface Declaration {
  /** A bit set of `TRAIT` flags. */
  traits?: number;
  value?: number;
  bases?: number[];
  owner?: number;
  receiver?: number;
  /** An object of the fields that its methods assign. */
  fields?: number;
  typeParameters?: string[];
  signature?: string;
  /** Set only if it differs from the file's main namespace. */
  namespace?: string;
}

export interface StoredImport {
  expressionId: number;
  line: number;
  /** As written, with dots before members. */
  text: string;
  /** Set if it imports or re-exports all the members of its value. */
  wildcard?: 'imported' | 'exported' | 'both';
  /** Set if it is inside a function, so that it does not run when the file loads. */
  lazy?: true;
  /** Set if it applies to every file of the project. */
  everywhere?: true;
}

/** A function is put in a variable, field or property, and so may be called under that one's name. */
export interface StoredFunction {
  /** The function's own name, and the name of what holds it. */
  from: string;
  to: string;
  value: number;
  /** The field that a literal's key names. */
  key?: number;
  /** The literal is made inside a function, so it may be passed anywhere. */
  escapes?: true;
}

export interface StoredLinks {
  names: string[];
  /** Each expression is its operation and operand count in one number, its label, then its operands. Expression 0 is unknown. */
  expressions: number[];
  sites: number[];
  /** One for each definition, in the same order. */
  declarations: Declaration[];
  imports: StoredImport[];
  exports: [name: string, expressionId: number][];
  /** Second names that the file gives to things, as in `import { a as b }`. */
  aliases: [from: string, to: string, expressionId: number][];
  storedFunctions: StoredFunction[];
  /** The namespaces that the file declares, the main one first. */
  namespaces: string[];
  /** See `word-roles.ts`. */
  wordRoles: string;
  isEntryPoint: boolean;
}

export interface Site {
  name: string;
  /** For a call, the call itself. */
  expressionId: number;
  line: number;
  /** In UTF-16 units, from 0. */
  column: number;
  /** The enclosing definition's position, or -1. */
  from: number;
  kind: SiteKind;
}

export const OP_BITS = 5;
export const KIND_BITS = 2;

/** Counts as a name that a file uses if it has an import that holds everywhere, so that such files can be found. */
export const IMPORTS_EVERYWHERE = 'import everywhere';

/** Counts as a name that a file uses if it exports that global name, for the same reason. */
export const exportsGlobal = (name: string): string => `export ${name}`;

/** The names by which this file may reach a definition. */
export function usedNames({ names, sites, aliases, storedFunctions, imports, exports }: StoredLinks): Set<string> {
  const used = new Set([...aliases.map(([from]) => from), ...storedFunctions.map(({ from }) => from)]);
  if (imports.some(({ everywhere }) => everywhere)) used.add(IMPORTS_EVERYWHERE);
  for (const [name] of exports) if (isGlobalName(name)) used.add(exportsGlobal(name));
  for (let index = 0; index < sites.length; index += SITE_FIELDS) used.add(names[sites[index] as number] as string);
  return used;
}

const EMPTY: StoredLinks = {
  names: [],
  expressions: [OP.unknown, 0],
  sites: [],
  declarations: [],
  imports: [],
  exports: [],
  aliases: [],
  storedFunctions: [],
  namespaces: [],
  wordRoles: '',
  isEntryPoint: false,
};

/** The links of a file that was not parsed. */
export const NO_LINKS = JSON.stringify(EMPTY);

export class Links {
  readonly stored: Omit<StoredLinks, 'expressions' | 'sites'>;
  readonly #expressions: Int32Array;
  readonly #sites: Int32Array;

  constructor(json: string) {
    const { expressions, sites, ...stored } = JSON.parse(json) as StoredLinks;
    this.stored = stored;
    this.#expressions = new Int32Array(expressions);
    this.#sites = new Int32Array(sites);
  }

  op(expressionId: number): Op {
    return ((this.#expressions[expressionId] as number) & ((1 << OP_BITS) - 1)) as Op;
  }

  label(expressionId: number): number {
    return this.#expressions[expressionId + 1] as number;
  }

  name(expressionId: number): string {
    return this.stored.names[this.label(expressionId)] ?? '';
  }

  operands(expressionId: number): number[] {
    const operands = new Array<number>((this.#expressions[expressionId] as number) >> OP_BITS);
    for (let index = 0; index < operands.length; index++)
      operands[index] = this.#expressions[expressionId + 2 + index] as number;
    return operands;
  }

  /** Returns all sites, or only those with that name. */
  sites(name?: string): Site[] {
    const { names } = this.stored;
    const wanted = name === undefined ? undefined : names.indexOf(name);
    const sites: Site[] = [];
    const at = (index: number): number => this.#sites[index] as number;
    for (let index = 0; index < this.#sites.length; index += SITE_FIELDS) {
      if (wanted !== undefined && at(index) !== wanted) continue;
      const kind = (at(index + 3) & ((1 << KIND_BITS) - 1)) as SiteKind;
      sites.push({
        name: names[at(index)] ?? '',
        expressionId: at(index + 1),
        line: at(index + 2),
        column: at(index + 4),
        from: (at(index + 3) >> KIND_BITS) - 1,
        kind,
      });
    }
    return sites;
  }
}
