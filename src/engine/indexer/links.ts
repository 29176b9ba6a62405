// The facts that linking reads: a file's uses of names, imports, exports, and what its definitions stand for.
// A term is an expression of `languages/expression.ts` with its names looked up in the file's scopes.
import { OP, type Op } from '../../languages/expression.ts';

export const SITE = { call: 0, reference: 1, import: 2 } as const;

export type SiteKind = (typeof SITE)[keyof typeof SITE];

/** The numbers that `StoredLinks.sites` holds for each: name, term, line, enclosing definition and kind. */
const SITE_FIELDS = 4;

/** These have a position in `names` for their label. */
export const NAMED_OPS: ReadonlySet<Op> = new Set([
  OP.free,
  OP.freeType,
  OP.module,
  OP.member,
  OP.property,
  OP.foreign,
  OP.typeVariable,
  OP.provided,
]);

export interface Declaration {
  /** Of `TRAIT`. */
  traits?: number;
  value?: number;
  bases?: number[];
  owner?: number;
  receiver?: number;
  /** An object of the fields that its methods assign. */
  fields?: number;
  typeParameters?: string[];
  /** Only where it is not the file's. */
  namespace?: string;
}

export interface StoredImport {
  term: number;
  line: number;
  /** As written, with dots before members. */
  text: string;
  /** Brings in, or passes on, all the members of its value. */
  wildcard?: 'imported' | 'exported' | 'both';
  /** Inside a function, so that it does not run on loading. */
  lazy?: true;
  /** Holds for every file of the project. */
  everywhere?: true;
}

export interface StoredLinks {
  names: string[];
  /** Each term is its operation and operand count in one number, its label, then its operands. Term 0 is unknown. */
  terms: number[];
  sites: number[];
  /** By definition. */
  declarations: Declaration[];
  imports: StoredImport[];
  exports: [name: string, term: number][];
  /** The file gives the term that has one name a second one. */
  aliases: [from: string, to: string, term: number][];
  /** Those that the file declares, its main one first. */
  namespaces: string[];
  isEntryPoint: boolean;
}

export interface Site {
  name: string;
  /** For a call, the call itself. */
  term: number;
  line: number;
  /** The enclosing definition's position, or -1. */
  from: number;
  kind: SiteKind;
}

export const OP_BITS = 5;
export const KIND_BITS = 2;

/** Counts as a name that a file uses if it has an import that holds everywhere, so that such files can be found. */
export const IMPORTS_EVERYWHERE = 'import everywhere';

/** The names by which this file may reach a definition. */
export function usedNames({ names, sites, aliases, imports }: StoredLinks): Set<string> {
  const used = new Set(aliases.map(([from]) => from));
  if (imports.some(({ everywhere }) => everywhere)) used.add(IMPORTS_EVERYWHERE);
  for (let index = 0; index < sites.length; index += SITE_FIELDS) used.add(names[sites[index] as number] as string);
  return used;
}

const EMPTY: StoredLinks = {
  names: [],
  terms: [OP.unknown, 0],
  sites: [],
  declarations: [],
  imports: [],
  exports: [],
  aliases: [],
  namespaces: [],
  isEntryPoint: false,
};

/** For a file that was not parsed. */
export const NO_LINKS = JSON.stringify(EMPTY);

export class Links {
  readonly stored: Omit<StoredLinks, 'terms' | 'sites'>;
  readonly #terms: Int32Array;
  readonly #sites: Int32Array;

  constructor(json: string) {
    const { terms, sites, ...stored } = JSON.parse(json) as StoredLinks;
    this.stored = stored;
    this.#terms = new Int32Array(terms);
    this.#sites = new Int32Array(sites);
  }

  op(term: number): Op {
    return ((this.#terms[term] as number) & ((1 << OP_BITS) - 1)) as Op;
  }

  label(term: number): number {
    return this.#terms[term + 1] as number;
  }

  name(term: number): string {
    return this.stored.names[this.label(term)] ?? '';
  }

  operands(term: number): number[] {
    const operands = new Array<number>((this.#terms[term] as number) >> OP_BITS);
    for (let index = 0; index < operands.length; index++) operands[index] = this.#terms[term + 2 + index] as number;
    return operands;
  }

  /** All of them, or those with that name. */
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
        term: at(index + 1),
        line: at(index + 2),
        from: (at(index + 3) >> KIND_BITS) - 1,
        kind,
      });
    }
    return sites;
  }
}
