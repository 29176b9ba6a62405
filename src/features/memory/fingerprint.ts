// Recognises a piece of code: exactly by a hash of its tokens, and roughly by a sample of its token runs.
import { createHash } from 'node:crypto';
import { hashOf } from '../../engine/indexer/terms.ts';
import type { Fingerprint } from './memory.ts';

const SAMPLE_SIZE = 32;
/** A run's hash is written as four digits of base 36. */
const RUN_HASHES = 36 ** 4;
const WORDS = 5;

export interface TokenSummary {
  hash: string;
  runs: ReadonlySet<number>;
  tokens: readonly string[];
}

export function summariseTokens(tokens: readonly string[], runLength = 3): TokenSummary {
  const runs = new Set<number>();
  for (let start = 0; start === 0 || start + runLength <= tokens.length; start++) {
    runs.add(hashOf(tokens.slice(start, start + runLength).join(' ')) % RUN_HASHES);
  }
  return { hash: createHash('sha256').update(tokens.join('\n')).digest('hex').slice(0, 12), runs, tokens };
}

export function fingerprintOf({ hash, runs, tokens }: TokenSummary): Fingerprint {
  // The smallest hashes are as good as a random sample, and are the same on every machine.
  const sample = [...Int32Array.from(runs).sort().slice(0, SAMPLE_SIZE)].map((run) =>
    run.toString(36).padStart(4, '0'),
  );
  const words = [...new Set(tokens)].filter((token) => /^[a-z_]\w{2,39}$/i.test(token));
  return {
    hash,
    size: runs.size,
    sample: sample.join(''),
    words: words.sort((a, b) => b.length - a.length).slice(0, WORDS),
  };
}

/** Estimates the share of token runs that the two have in common (Dice). Only equal tokens give 1. */
export function similarity(print: Fingerprint, { hash, runs }: TokenSummary): number {
  if (print.hash === hash) return 1;
  const sample = print.sample.match(/.{4}/g) ?? [];
  const kept = sample.filter((run) => runs.has(Number.parseInt(run, 36))).length / Math.max(1, sample.length);
  return Math.min(0.99, (2 * Math.min(kept * print.size, runs.size)) / (print.size + runs.size));
}
