// A file's text as the graph saw it, with its offsets and syntax tree, and a function that writes edits of it into a
// draft.

import { partitionPoint } from '../../../core/binary-search.ts';
import { LoreError } from '../../../core/errors.ts';
import { lazy } from '../../../core/lazy.ts';
import { lineStartsOf } from '../../../core/text.ts';
import type { Graph } from '../../../engine/graph/graph.ts';
import { Recording } from '../../../engine/indexer/record/recording.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import type { Meaning, Tree } from '../../../languages/language.ts';
import { Node } from '../../../languages/node.ts';
import type { TextEdit } from '../../../languages/refactor-rules.ts';
import type { Draft } from '../draft.ts';
import { refuseReadOnly } from '../ops/move.ts';
import { openDocument, openView, rewriteAroundSecrets } from '../text/document.ts';
import { linesOf } from '../text/lines.ts';

export interface Position {
  line: number;
  /** In UTF-16 units, from 0. */
  column: number;
}

/** The parts of a component overlap, so every child that holds the range is tried. */
function nodeSpanning(node: Node, start: number, end: number): Node | undefined {
  if (node.start > start || node.end < end) return undefined;
  for (const child of node.children) {
    const found = nodeSpanning(child, start, end);
    if (found) return found;
  }
  return node.start === start && node.end === end ? node : undefined;
}

export class SourceText {
  readonly file: IndexedFile;
  readonly text: string;
  readonly #lineStarts = lazy(() => lineStartsOf(this.text));
  readonly lines = lazy(() => this.text.split('\n'));

  readonly #tree = lazy(async (): Promise<(Tree & { meaning?: Meaning }) | undefined> => {
    const { language, path } = this.file;
    const text = this.text.replaceAll('\0', ' ');
    const { treeOf } = await import('../../../engine/indexer/outline.ts');
    if (!language.host) return treeOf(language, text);
    return (await import('../../../engine/indexer/embedded.ts')).readHost(language.host, text, path, treeOf);
  });

  readonly root = async (): Promise<Node | undefined> => (await this.#tree())?.root;

  constructor(file: IndexedFile, text: string) {
    this.file = file;
    this.text = text;
  }

  /** Runs the language's rules on the file. The result includes the scopes and variables that the index drops. */
  async record(): Promise<Recording | undefined> {
    const [tree, { grammar, reader, linking }] = [await this.#tree(), this.file.language];
    const meaning = tree?.meaning ?? grammar ?? reader;
    return tree && meaning && new Recording(tree, meaning, linking);
  }

  offsetOf({ line, column }: Position): number {
    return (this.#lineStarts()[line - 1] ?? 0) + column;
  }

  positionOf(offset: number): Position {
    const starts = this.#lineStarts();
    const line = partitionPoint(starts, (start) => start <= offset);
    return { line, column: offset - (starts[line - 1] ?? 0) };
  }

  /** A word that the grammar has no node for gets one directly below the root. */
  async nodeAt(position: Position, word: string): Promise<Node> {
    const [root, start, { line }] = [await this.root(), this.offsetOf(position), position];
    const end = start + word.length;
    return (root && nodeSpanning(root, start, end)) ?? new Node(this.text, 0, 'word', '', root, start, end, line, line);
  }
}

const changedMeanwhile = (path: string): LoreError =>
  new LoreError('conflict', `${path} changed while this edit was planned. Repeat the edit.`);

/** Returns a function that reads each file once. */
export function sourceReader({ snapshot }: Graph): (file: IndexedFile) => Promise<SourceText> {
  const known = new Map<IndexedFile, SourceText>();
  return async (file) => {
    let text = known.get(file);
    if (text) return text;
    const source = (await snapshot.sources([file])).get(file);
    if (!source?.isIndexed) throw changedMeanwhile(file.path);
    text = new SourceText(file, source.text);
    known.set(file, text);
    return text;
  };
}

/** Sorts the edits by position. Of overlapping edits, as when two uses share a closing tag, the first is kept. */
export function inOrder(edits: readonly TextEdit[]): TextEdit[] {
  const kept: TextEdit[] = [];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end))
    if (edit.start >= (kept.at(-1)?.end ?? 0)) kept.push(edit);
  return kept;
}

export function edited(text: string, edits: readonly TextEdit[]): string {
  const ordered = inOrder(edits);
  const parts = ordered.map((edit, index) => text.slice(ordered[index - 1]?.end ?? 0, edit.start) + edit.text);
  return parts.join('') + text.slice(ordered.at(-1)?.end ?? 0);
}

/** `path` is where the file is in the draft. */
export function writeEdits(draft: Draft, path: string, { text }: SourceText, edits: readonly TextEdit[]): void {
  const entry = draft.get(path);
  if (entry?.kind !== 'file') throw changedMeanwhile(path);
  refuseReadOnly(path, entry);
  const stored = openDocument(path, entry.bytes);
  const document = openView(stored) ?? stored;
  if (document.lines.join('') !== text) throw changedMeanwhile(path);
  draft.set(path, { ...entry, bytes: rewriteAroundSecrets(document, linesOf(edited(text, edits))) });
}
