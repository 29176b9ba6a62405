// How likely a file is to be the answer, before its content is looked at.

import { languageOf } from '../../languages/registry.ts';
import type { Purpose } from '../../project/classifier.ts';
import { memoizeWeak } from '../../project/project.ts';
import { CHUNK } from '../indexer/facts.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import type { Corpus } from './corpus.ts';

export type Prior = (file: Pick<IndexedFile, 'path' | 'purpose'> & Partial<IndexedFile>) => number;

const PRIORS: Record<Purpose, number> = {
  source: 1,
  generated: 0.8,
  template: 1,
  migration: 0.65,
  docs: 0.65,
  settings: 0.65,
  example: 0.6,
  test: 0.55,
  vendored: 0.5,
  translation: 0.4,
  log: 0.4,
  data: 0.4,
};

/** A short query that names a kind of file wants that kind. */
const ASKS_FOR: [Purpose, RegExp][] = [
  [
    'test',
    /\b(?:tests? (?:for|of|that|cases?)|tested|(?:unit|which|what|e2e|integration) tests?|fixtures?)\b|\btests$/i,
  ],
  ['docs', /\b(?:docs?|document(?:ation|ed)|readme|guide|tutorial|instructions|contribut\w+)\b/i],
  ['example', /\b(?:examples?|samples?|demos?|benchmarks?)\b/i],
  [
    'settings',
    /\b(?:ci|workflows?|github actions?|dockerfile|makefile|manifest|pre-commit|dependabot|lint(?:er|ing)? (?:config\w*|settings|rules))\b/i,
  ],
  ['template', /\b(?:html|email|page|view) templates?\b/i],
  ['migration', /\bmigrations?\b/i],
  ['translation', /\b(?:translations?|translated)\b/i],
  ['log', /\b(?:changelog|release notes|licen[sc]e)\b/i],
];
const SHORT_QUERY = 200;

function priorAsking(asked: readonly Purpose[]): Prior {
  return ({ path, purpose, language, facts }) => {
    const base = asked.includes(purpose) ? 1.05 : PRIORS[purpose];
    const secondary =
      (facts?.summary.generated && purpose !== 'generated') ||
      (language ?? languageOf(path)).linking?.deadCode?.declarationFiles?.test(path) ||
      language?.role === 'unknown';
    return secondary ? base * 0.8 : base;
  };
}

const USUAL = priorAsking([]);

export function priorFor(query: string): Prior {
  const asked =
    query.length > SHORT_QUERY ? [] : ASKS_FOR.filter(([, words]) => words.test(query)).map(([purpose]) => purpose);
  return asked.length > 0 ? priorAsking(asked) : USUAL;
}

export interface Priors {
  ofFiles: Float32Array;
  /** A test within a source file has a test's. */
  ofChunks: Float32Array;
}

function tabulate({ entries, chunkCount }: Corpus, prior: Prior): Priors {
  const ofFiles = new Float32Array(entries.map(({ file }) => prior(file)));
  const ofChunks = new Float32Array(chunkCount);
  for (const { file, index, first } of entries) {
    const { facts, purpose } = file;
    ofChunks.fill(ofFiles[index] as number, first, first + facts.chunkCount);
    for (let chunk = 0; purpose === 'source' && chunk < facts.chunkCount; chunk++) {
      if (facts.field(chunk, CHUNK.inTest)) ofChunks[first + chunk] = prior({ ...file, purpose: 'test' });
    }
  }
  return { ofFiles, ofChunks };
}

const usualPriors = memoizeWeak((corpus: Corpus) => tabulate(corpus, USUAL));

export const priorsIn = (corpus: Corpus, prior: Prior): Priors =>
  prior === USUAL ? usualPriors(corpus) : tabulate(corpus, prior);
