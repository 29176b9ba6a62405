// Finds the line that an added line replaced, anywhere in a diff, and the tokens in which they differ.
import type { FileDiff } from '../../../platform/git/diff.ts';
import { align, isWord, similarity, tokensOf, weightOf } from './tokens.ts';

/** The removed or the added lines of one hunk of a diff without context. */
interface Run {
  file: FileDiff;
  start: number;
  texts: string[];
}

export interface Predecessor {
  path: string;
  line: number;
  /** Whether it was in another hunk. */
  moved: boolean;
  /** Whether it is one of a few statements that moved a short way, so that they now run in another order. */
  reordered: boolean;
  /** From 0 to 1. */
  similarity: number;
  before: string;
  after: string;
  removed: string[];
  added: string[];
}

/** The number of lines on each side that are used to tell a line from similar ones. */
const AROUND = 5;
const MAX_CANDIDATES = 300;
const MAX_SCANNED = 400_000;

export class Changes {
  readonly hunks: { old: Run; now: Run }[];
  readonly files: readonly FileDiff[];

  constructor(files: readonly FileDiff[]) {
    this.files = files;
    this.hunks = files.flatMap((file) =>
      file.hunks.map(({ oldStart, newStart, lines }) => {
        const side = (mark: string): string[] => lines.filter((line) => line[0] === mark).map((line) => line.slice(1));
        return { old: { file, start: oldStart, texts: side('-') }, now: { file, start: newStart, texts: side('+') } };
      }),
    );
  }

  /** The earlier position of a line that the diff does not change. Undefined if the diff adds the line. */
  untouched(path: string, line: number): { path: string; line: number } | undefined {
    const file = this.files.find((changed) => changed.path === path && changed.status !== 'deleted');
    if (file?.status === 'added' || file?.binary) return undefined;
    let shift = 0;
    for (const { newStart, newCount, oldCount } of file?.hunks ?? []) {
      if (newStart <= line && line < newStart + newCount) return undefined;
      if (newStart < line) shift += oldCount - newCount;
    }
    return { path: file?.oldPath ?? path, line: line + shift };
  }

  predecessor(path: string, line: number): Predecessor | undefined {
    const hunk = this.hunks.find(
      ({ now }) => now.file.path === path && now.start <= line && line < now.start + now.texts.length,
    );
    if (!hunk) return undefined;
    const index = line - hunk.now.start;
    const own = new Set(tokensOf(hunk.now.texts[index] ?? ''));
    const setting = surroundings(hunk.now, index);
    let best: { run: Run; at: number; alike: number; score: number } | undefined;
    for (const { run, at } of this.#candidates(hunk.old, index, own)) {
      const alike = similarity(own, new Set(tokensOf(run.texts[at] ?? '')));
      const inPlace = run === hunk.old;
      const opposite = inPlace && at === index && run.texts.length === hunk.now.texts.length;
      if (alike < (inPlace ? 0.3 : 0.6) && !opposite) continue;
      const around = similarity(setting, surroundings(run, at));
      const isNear = run.file === hunk.now.file && Math.abs(run.start + at - line) <= 40;
      // A match in another place counts only if the line is distinctive or its neighbours moved with it.
      if (!inPlace && around < 0.55 && (alike < 0.85 || weightOf(own) < (isNear && alike > 0.99 ? 3 : 8))) continue;
      const nearness = inPlace
        ? 0.3 + (opposite ? 0.3 : 0) - Math.abs(at - index) / 1e5
        : run.file === hunk.now.file
          ? 0.05
          : 0;
      const score = 2 * alike + around + nearness + (alike > 0.99 ? 0.2 : 0);
      if (!best || score > best.score) best = { run, at, alike, score };
    }
    if (!best) return undefined;
    const { run, at, alike } = best;
    return {
      path: run.file.oldPath ?? run.file.path,
      line: run.start + at,
      moved: run !== hunk.old,
      reordered: run !== hunk.old && isReordering(run, hunk.now),
      similarity: alike,
      before: run.texts[at] ?? '',
      after: hunk.now.texts[index] ?? '',
      ...difference(run, at, hunk.now, index),
    };
  }

  /** The nearest lines that the hunk itself removed, and removed lines that share the line's rarest words. */
  #candidates(own: Run, index: number, tokens: ReadonlySet<string>): { run: Run; at: number }[] {
    const from = Math.max(0, index - MAX_CANDIDATES / 2);
    const near = own.texts.slice(from, from + MAX_CANDIDATES).map((_, at) => ({ run: own, at: from + at }));
    const words = [...tokens]
      .filter(isWord)
      .sort((a, b) => b.length - a.length)
      .slice(0, 5);
    const holders = words.map((): { run: Run; at: number }[] => []);
    let scanned = 0;
    for (const { old: run } of this.hunks) {
      if (scanned > MAX_SCANNED && run.file !== own.file) continue;
      scanned += run.texts.length;
      run.texts.forEach((text, at) => {
        for (const [place, word] of words.entries()) if (text.includes(word)) holders[place]?.push({ run, at });
      });
    }
    return near.concat(
      holders
        .sort((a, b) => a.length - b.length)
        .flat()
        .slice(0, MAX_CANDIDATES),
    );
  }
}

function isReordering(from: Run, to: Run): boolean {
  const isStatement = (text: string): boolean =>
    /^(?:\s|$)/.test(text) && !/^\s*(?:async |pub )?(?:def|class|function|fn)\b/.test(text);
  return (
    from.file === to.file &&
    Math.abs(from.start - to.start) <= 40 &&
    to.texts.length <= 6 &&
    to.texts.every(isStatement)
  );
}

function surroundings({ texts }: Run, index: number): Set<string> {
  const others = [...texts.slice(Math.max(0, index - AROUND), index), ...texts.slice(index + 1, index + 1 + AROUND)];
  return new Set(others.flatMap(tokensOf).filter(isWord));
}

/** The tokens of a line with those of its neighbours, and where its own begin and end. */
function tokenWindow({ texts }: Run, index: number): { tokens: string[]; start: number; end: number } {
  const lead = texts
    .slice(Math.max(0, index - 3 * AROUND), index)
    .flatMap(tokensOf)
    .slice(-150);
  const own = tokensOf(texts[index] ?? '');
  const tail = texts
    .slice(index + 1, index + 1 + 3 * AROUND)
    .flatMap(tokensOf)
    .slice(0, 150);
  return { tokens: [...lead, ...own, ...tail], start: lead.length, end: lead.length + own.length };
}

/** The position after the token that closes the round and square brackets which are open at `end`. */
function afterClosing({ tokens, start, end }: ReturnType<typeof tokenWindow>): number {
  let [position, depth] = [start, 0];
  for (; position < tokens.length && (position < end || depth > 0); position++) {
    const token = tokens[position];
    depth = Math.max(0, depth + Number(token === '(' || token === '[') - Number(token === ')' || token === ']'));
  }
  return position;
}

/** Compares across line ends, so that wrapping a statement differently is no difference. */
function difference(oldRun: Run, at: number, newRun: Run, index: number): Pick<Predecessor, 'removed' | 'added'> {
  const [old, now] = [tokenWindow(oldRun, at), tokenWindow(newRun, index)];
  const [oldOwn, own] = [old.tokens.slice(old.start, old.end), now.tokens.slice(now.start, now.end)];
  const wide = align(old.tokens, now.tokens);
  const kept = new Set(wide);
  const matchedUpTo = (end: number): number[] => wide.slice(now.start, end).filter((place) => place >= 0);
  const differenceUpTo = (end: number): Pick<Predecessor, 'removed' | 'added'> => {
    const places = matchedUpTo(end);
    let [first, last] = [places[0] ?? old.start, places.at(-1) ?? old.end - 1];
    // Old tokens that were removed directly beside the match count as removed from this line.
    while (first > old.start && !kept.has(first - 1)) first--;
    while (last < old.end - 1 && !kept.has(last + 1)) last++;
    return {
      removed: old.tokens.filter((_, place) => place >= first && place <= last && !kept.has(place)),
      added: now.tokens.slice(now.start, end).filter((_, place) => wide[now.start + place] === -1),
    };
  };
  // The first line of a wrapped call represents the whole call, so a change to any argument counts as a change to it.
  const wasSplit = afterClosing(now) > now.end && !/[([{]$/.test(oldOwn.at(-1) ?? '') && afterClosing(old) === old.end;
  const whole = wasSplit ? differenceUpTo(afterClosing(now)) : undefined;
  if (whole && [...whole.removed, ...whole.added].some(isWord)) return whole;
  const acrossLines = differenceUpTo(now.end);
  const narrow = align(oldOwn, own);
  const inLine = {
    removed: oldOwn.filter((_, place) => !narrow.includes(place)),
    added: own.filter((_, place) => narrow[place] === -1),
  };
  const size = ({ removed, added }: typeof inLine): number => removed.length + added.length;
  // Matches entirely outside the old line belong to some other, similar line.
  const overlaps = matchedUpTo(now.end).some((place) => place >= old.start && place < old.end);
  return overlaps && size(acrossLines) < size(inLine) ? acrossLines : inLine;
}
