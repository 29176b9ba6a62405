// A text file as `read` shows it, and the conversion of changes to that text back to bytes. Changes are matched against
// the shown text alone, so none can probe a masked value. A line that no change replaces keeps its bytes.
import { LoreError } from '../../../core/errors.ts';
import { byteSize } from '../../../core/phrases.ts';
import { decodeText } from '../../../core/text.ts';
import { sourceOf } from '../../../engine/indexer/source.ts';
import type { View } from '../../../languages/language.ts';
import { languageOf } from '../../../languages/registry.ts';
import { MAX_FILE_BYTES } from '../../../platform/workspace/tree.ts';
import { memoizeWeak } from '../../../project/project.ts';
import { decode, type Encoded, encode } from './encoding.ts';
import { linesOf, positionAfter, type Splice, spliced, splicesBetween, withLf } from './lines.ts';

export interface Document {
  path: string;
  stored: Encoded;
  /** The lines as `read` shows them: masked, and with LF. Messages quote only these. */
  shown: readonly string[];
  /** What a change is matched against. */
  lines: readonly string[];
  /** The positions in `lines` where a secret is masked. */
  secrets: ReadonlySet<number>;
  /** Set where `lines` are a view of another document, such as a notebook's cells. */
  viewOf?: { document: Document; view: View };
}

export const MASK = '[masked]';

const shownBy = memoizeWeak((_: Buffer) => new Map<string, string[] | undefined>());

/** Returns undefined for a file that `read` would not show. */
export function shownLines(path: string, bytes: Buffer): string[] | undefined {
  const known = shownBy(bytes);
  if (!known.has(path)) {
    const source = bytes.length <= MAX_FILE_BYTES ? sourceOf(bytes, path) : undefined;
    known.set(path, source && linesOf(source.storedText));
  }
  return known.get(path);
}

/** `known` is text in which a caller with its own access to the file may quote a secret's whole line. */
export function openDocument(path: string, bytes: Buffer, known = ''): Document {
  const shown = shownLines(path, bytes);
  const stored = shown && decode(bytes);
  if (!shown || !stored) {
    const kinds = `binary, UTF-16 without a byte-order mark, or larger than ${byteSize(MAX_FILE_BYTES)}`;
    throw new LoreError('unreadable', `${path} is ${kinds}. It can only be moved or deleted.`);
  }
  const [lines, secrets] = [[...shown], new Set<number>()];
  if (shown.some((line) => line.includes(MASK))) {
    const quoted = new Set(known.split('\n').map((line) => line.trim()));
    linesOf(decodeText(bytes)).forEach((line, index) => {
      if (quoted.has(line.trim())) lines[index] = line;
      else if (line !== shown[index]) secrets.add(index);
    });
  }
  return { path, stored, shown, lines, secrets };
}

/** The document as `read` shows it, where that is not as it is stored. */
export function openView(document: Document): Document | undefined {
  const { view } = languageOf(document.path);
  const [shown, lines] = [document.shown, document.lines].map((stored) => view?.show(stored.join('')));
  if (!view || shown === undefined || lines === undefined) return undefined;
  return { ...document, shown: linesOf(shown), lines: linesOf(lines), secrets: new Set(), viewOf: { document, view } };
}

export function refuseMasks({ path, lines, secrets }: Document, fresh: readonly string[]): void {
  const suspects = secrets.size > 0 ? fresh.filter((line) => line.includes(MASK)) : [];
  const literal = new Set(
    suspects.length > 0 ? lines.filter((_, index) => !secrets.has(index)).map((l) => l.trim()) : [],
  );
  if (suspects.every((line) => literal.has(line.trim()))) return;
  throw new LoreError(
    'refused',
    `The text for ${path} holds ${MASK}, which would overwrite a secret with its mask. Use replace on the lines around it.`,
  );
}

export function refuseUnwritable(path: string, text: string, encoding: Encoded['encoding'] = 'utf-8'): void {
  if (/\p{Surrogate}/u.test(text))
    throw new LoreError('invalid-input', `The text for ${path} holds half of a surrogate pair. Send whole characters.`);
  if (encoding !== 'bytes' || !/[^\0-\x7f]/.test(text)) return;
  throw new LoreError(
    'refused',
    `${path} is in Latin-1 or another encoding that is not UTF-8, so the lines that a change writes must be ASCII. Leave the other lines out, or ask the user to convert the file.`,
  );
}

const exposure = (path: string, index: number): LoreError =>
  new LoreError(
    'refused',
    `After this change the secret at ${path}:${index + 1} would no longer be masked. Ask the user to make it.`,
  );

/** A secret is recognised by its context and the file's type, so changing either could expose it. */
export function refuseExposure(document: Document, path: string, bytes: Buffer, splices: readonly Splice[] = []): void {
  for (const index of document.secrets) {
    const position = positionAfter(splices, index);
    if (position === undefined || shownLines(path, bytes)?.[position] === document.lines[index]) continue;
    throw exposure(document.path, index);
  }
}

/** The splices must be in order. With `exact`, their line endings are kept; otherwise the file's are used. */
export function rewrite(document: Document, splices: readonly Splice[], exact = false): Buffer {
  const { path, stored, lines, viewOf } = document;
  if (viewOf) {
    // The stored document's own checks then keep its secrets and the bytes of its other lines.
    const whole = viewOf.view.write(viewOf.document.lines.join(''), withLf(spliced(lines, splices).join('')));
    return rewrite(viewOf.document, [{ start: 0, end: viewOf.document.lines.length, lines: linesOf(whole) }]);
  }
  const endOf = (index: number): string | undefined => /\r?\n$/.exec(stored.lines[index]?.slice(-2) ?? '')?.[0];
  const narrowed = splices.flatMap(({ start, end, lines: fresh }) => {
    const old = lines.slice(start, end).map((line, at) => (exact ? line.replace('\n', endOf(start + at) ?? '') : line));
    const differing = splicesBetween(old, exact ? fresh : fresh.map(withLf));
    return differing.map((splice) => ({ ...splice, start: start + splice.start, end: start + splice.end }));
  });
  const added = narrowed.flatMap((splice) => splice.lines);
  refuseMasks(document, added);
  refuseUnwritable(path, added.join(''), stored.encoding);
  const ended = narrowed.map(({ start, end, lines: fresh }) => {
    // A line gets the ending of the line that it replaces, or else of the one before it.
    const endAt = (at: number): string =>
      endOf(Math.min(start + at, end - 1)) ?? endOf(start) ?? endOf(stored.lines.length - 2) ?? '\n';
    return { start, end, lines: exact ? fresh : fresh.map((line, at) => line.replace('\n', endAt(at))) };
  });
  const result = spliced(stored.lines, ended);
  if (stored.mark.length > 0 && result[0] !== stored.lines[0]) result[0] = result[0]?.replace(/^\uFEFF/, '') ?? '';
  const bytes = encode({ ...stored, lines: result });
  refuseExposure(document, path, bytes, narrowed);
  return bytes;
}

/** Returns what each mask of a shown line stands for, or undefined if the two lines cannot be aligned. */
function maskedValues(shown: string, real: string): string[] | undefined {
  const [first = '', ...rest] = shown.split(MASK);
  let offset = first.length;
  const values = rest.map((piece, index) => {
    const end = index === rest.length - 1 ? real.length - piece.length : real.indexOf(piece, offset + 1);
    const value = real.slice(offset, end);
    offset = end + piece.length;
    return value;
  });
  return first + rest.map((piece, index) => values[index] + piece).join('') === real ? values : undefined;
}

/**
 * Replaces the whole text by one that a refactoring made from it. A refactoring never moves a value, so in a line that it
 * changes, each mask gets its secret back.
 */
export function rewriteAroundSecrets(document: Document, fresh: readonly string[]): Buffer {
  const { path, lines, stored, secrets } = document;
  const restored = splicesBetween(lines, fresh).map((splice) => {
    const indexes = lines.slice(splice.start, splice.end).map((_, at) => splice.start + at);
    if (!indexes.some((index) => secrets.has(index))) return splice;
    const values = indexes.flatMap(
      (index) => maskedValues(lines[index] ?? '', withLf(stored.lines[index] ?? '')) ?? [],
    );
    return { ...splice, lines: splice.lines.map((line) => line.replaceAll(MASK, () => values.shift() ?? MASK)) };
  });
  const bytes = rewrite(document, restored);
  // The secret may have been recognised by the very name that was changed.
  const exposed =
    secrets.size > 0
      ? fresh.findIndex((line, at) => line.includes(MASK) && shownLines(path, bytes)?.[at] !== line)
      : -1;
  if (exposed >= 0) throw exposure(path, exposed);
  return bytes;
}
