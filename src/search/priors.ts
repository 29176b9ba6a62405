// How likely a file is to be the answer, before its content is looked at.
import type { Purpose } from '../indexer/purpose.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';

export type Prior = (file: Pick<IndexedFile, 'path' | 'purpose'> & Partial<IndexedFile>) => number;

const PRIORS: Record<Purpose, number> = {
  source: 1,
  docs: 0.65,
  settings: 0.65,
  example: 0.6,
  test: 0.55,
  vendored: 0.5,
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
  ['log', /\b(?:changelog|release notes|licen[sc]e)\b/i],
];
const SHORT_QUERY = 200;
const DECLARATIONS = /\.(?:d\.[cm]?ts|pyi)$/;

export function priorFor(query: string): Prior {
  const asked =
    query.length > SHORT_QUERY ? [] : ASKS_FOR.filter(([, words]) => words.test(query)).map(([purpose]) => purpose);
  return ({ path, purpose, language, facts }) => {
    const base = asked.includes(purpose) ? 1.05 : PRIORS[purpose];
    const secondary = facts?.summary.generated || DECLARATIONS.test(path) || language?.role === 'unknown';
    return secondary ? base * 0.8 : base;
  };
}
