// What the index knows about one file's bytes.
import { type Definition, KINDS } from '../../core/definitions.ts';
import { hostNamesOf, languageOf } from '../../languages/registry.ts';
import { dialectOf } from '../../platform/secrets/dialect.ts';
import type { LoadedRow } from '../../platform/store/facts-store.ts';
import type { Chunk } from './chunks.ts';
import type { Problem } from './embedded.ts';
import type { Flaw } from './outline.ts';

/** The numbers that `Facts.chunks` holds for each chunk. `card` is a hash, or 0 if the chunk has none. */
export const CHUNK = { startLine: 0, endLine: 1, definition: 2, length: 3, card: 4, inTest: 5 } as const;
export const CHUNK_FIELDS = 6;

export type StoredDefinition = [string, number, number, number, number, number, string];

interface Summary {
  lineCount: number;
  definitionCount: number;
  binary: boolean;
  /** Whether it holds a secret. */
  masked: boolean;
  /** Set if it has characters that could not be decoded, as in Latin-1 or Shift-JIS. */
  undecodable?: true;
  generated: boolean;
  /** The shebang line, if that and not the file's name tells its language. */
  shebang?: string;
  /** If its language was recognised from its text, that language's position in `VARIANTS`. */
  variant?: number;
  flaw?: Flaw;
  /** The first place that causes the flaw, if it is known. */
  problem?: Problem;
  /** The namespaces that the file declares, the main one first. Absent if it has no links. */
  namespaces?: string[];
}

/**
 * The key holds everything that facts depend on: the bytes, and what the path says about how to parse and mask them.
 */
export function factsKey(oid: string, path: string): string {
  const { name, role } = languageOf(path);
  return [oid, name, dialectOf(path, role), ...hostNamesOf(path)].join(' ');
}

export class Facts {
  readonly key: string;
  readonly summary: Summary;
  readonly terms: Int32Array;
  readonly chunks: Int32Array;
  readonly chunkCount: number;
  #outline: string | Definition[];

  constructor({ key, summary, terms, chunks, outline }: LoadedRow) {
    this.key = key;
    this.summary = JSON.parse(summary) as Summary;
    this.terms = terms;
    this.chunks = chunks;
    this.chunkCount = chunks.length / CHUNK_FIELDS;
    this.#outline = outline;
  }

  /** They are parsed on first use, since most queries need the definitions of only a few files. */
  get definitions(): readonly Definition[] {
    if (typeof this.#outline !== 'string') return this.#outline;
    this.#outline = (JSON.parse(this.#outline) as StoredDefinition[]).map(
      ([name, kind, line, startLine, endLine, parent, owner]) => {
        return { name, kind: KINDS[kind] ?? 'variable', line, startLine, endLine, parent, ...(owner && { owner }) };
      },
    );
    return this.#outline;
  }

  field(chunk: number, field: number): number {
    return this.chunks[chunk * CHUNK_FIELDS + field] as number;
  }

  chunk(index: number): Chunk {
    const [{ chunks }, at] = [this, index * CHUNK_FIELDS];
    return {
      startLine: chunks[at + CHUNK.startLine] ?? 1,
      endLine: chunks[at + CHUNK.endLine] ?? 1,
      definition: chunks[at + CHUNK.definition] ?? -1,
    };
  }

  /** The last chunk that starts at or before the line, else the first. */
  chunkAt(line: number): number {
    let index = 0;
    while (index + 1 < this.chunkCount && this.field(index + 1, CHUNK.startLine) <= line) index++;
    return index;
  }
}
