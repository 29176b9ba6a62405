// Reads a SCIP index. Field numbers are those of scip.proto.
import { PbfReader } from 'pbf';

export interface Occurrence {
  /** Lines and columns count from 0, and the end is exclusive. */
  line: number;
  start: number;
  end: number;
  symbol: string;
  isDefinition: boolean;
}

export interface ScipDocument {
  path: string;
  /** The unit of columns. Older indexers do not state it. */
  encoding?: Encoding;
  text?: string;
  /** Only those on one line, and of symbols that other files can see. */
  occurrences: Occurrence[];
}

export interface ScipIndex {
  tool: string;
  /** A URL. */
  projectRoot?: string;
  documents: ScipDocument[];
}

export const ENCODINGS = ['utf8', 'utf16', 'utf32'] as const;

export type Encoding = (typeof ENCODINGS)[number];

const INDEX = { metadata: 1, document: 2 };
const METADATA = { tool: 2, projectRoot: 3 };
const TOOL = { name: 1, version: 2 };
const DOCUMENT = { path: 1, occurrence: 2, text: 5, encoding: 6 };
const OCCURRENCE = { range: 1, symbol: 2, roles: 3, singleLineRange: 8, multiLineRange: 9 };
const ROLE = { definition: 0x1, forwardDefinition: 0x40 };
/** The name in a symbol's last descriptor, if that is a type, term, method or macro with a plain name. */
const LAST_NAME = /[ /#.:!)\]]`?(#?[\p{L}\p{N}_$]+)`?(?:\([\w+$-]*\)\.|[#.!])$/u;

interface RawOccurrence {
  range: number[];
  typed?: number[];
  symbol: string;
  roles: number;
}

function readPosition(field: number, range: number[], reader: PbfReader): void {
  if (field <= range.length) range[field - 1] = reader.readVarint();
}

function readOccurrence(field: number, raw: RawOccurrence, reader: PbfReader): void {
  if (field === OCCURRENCE.range) reader.readPackedVarint(raw.range);
  else if (field === OCCURRENCE.symbol) raw.symbol = reader.readString();
  else if (field === OCCURRENCE.roles) raw.roles = reader.readVarint();
  else if (field === OCCURRENCE.singleLineRange) raw.typed = reader.readMessage(readPosition, [0, 0, 0]);
  else if (field === OCCURRENCE.multiLineRange) raw.typed = reader.readMessage(readPosition, [0, 0, 0, 0]);
}

function readDocument(field: number, document: ScipDocument, reader: PbfReader): void {
  if (field === DOCUMENT.path) document.path = reader.readString();
  else if (field === DOCUMENT.text) document.text = reader.readString();
  else if (field === DOCUMENT.encoding) document.encoding = ENCODINGS[reader.readVarint() - 1];
  else if (field === DOCUMENT.occurrence) {
    const raw = reader.readMessage<RawOccurrence>(readOccurrence, { range: [], symbol: '', roles: 0 });
    const { symbol, roles, typed: range = raw.range } = raw;
    const [line = 0, start = 0] = range;
    const isOnOneLine = range.length === 3 || (range.length === 4 && range[2] === line);
    if (!isOnOneLine || !symbol || symbol.startsWith('local ') || roles & ROLE.forwardDefinition) return;
    document.occurrences.push({
      line,
      start,
      end: range.at(-1) ?? 0,
      symbol,
      isDefinition: !!(roles & ROLE.definition),
    });
  }
}

function readMetadata(field: number, index: ScipIndex, reader: PbfReader): void {
  const readTool = (part: number, words: string[]): void => {
    if (part === TOOL.name || part === TOOL.version) words.push(reader.readString());
  };
  if (field === METADATA.tool) index.tool = reader.readMessage<string[]>(readTool, []).join(' ');
  else if (field === METADATA.projectRoot) index.projectRoot = reader.readString();
}

/** Throws if the bytes are not a complete index. */
export function readScip(bytes: Uint8Array): ScipIndex {
  const readIndex = (field: number, index: ScipIndex, reader: PbfReader): void => {
    if (field !== INDEX.metadata && field !== INDEX.document) return;
    // A part is read from a view of its own, so that no length in a damaged file leads past the file's end.
    const part = new PbfReader(reader.readBytes());
    if (field === INDEX.metadata) part.readFields(readMetadata, index);
    else index.documents.push(part.readFields<ScipDocument>(readDocument, { path: '', occurrences: [] }));
  };
  const reader = new PbfReader(bytes);
  const index = reader.readFields<ScipIndex>(readIndex, { tool: '', documents: [] });
  if (reader.pos !== bytes.length || index.projectRoot === undefined) throw new Error('not a whole index');
  return index;
}

export function nameInSymbol(symbol: string): string | undefined {
  return LAST_NAME.exec(symbol.slice(-300))?.[1];
}
