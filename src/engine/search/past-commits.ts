// What recent commits said about each file. A team describes a file in the same words again and again, and those are
// often not the words in it.
import { join } from 'node:path';
import { IDENTIFIER, rarityOf } from '../../core/words.ts';
import { VERSION } from '../../platform/config/version.ts';
import { recordsOf, tryGit } from '../../platform/git/git.ts';
import { LOG } from '../../platform/git/log.ts';
import { AnswerCache } from '../../platform/store/answer-cache.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { indexOf } from '../indexer/index.ts';
import type { Snapshot } from '../indexer/snapshot.ts';
import { termsOf } from '../indexer/terms.ts';
import type { Entry } from './corpus.ts';
import type { Lexical } from './lexical.ts';

const RECENT_COMMITS = 1000;
/** A commit that changes more files says little about any of them. */
const MAX_FILES = 30;
const MAX_LOG_BYTES = 5_000_000;
const SUBJECT_CHARACTERS = 300;
/** A match counts less in a file with many commits, since their subjects hold most words somewhere. */
const BUSY_PENALTY = 0.03;
/** The rarity of a word that one commit in seven has. A file that matches every word at this rarity scores 1. */
const FULL_RARITY = 2;

/** The terms of a commit's subject, and the files that it changed. */
type Commit = [terms: number[], paths: string[]];

export interface PastCommits {
  count: number;
  byTerm: ReadonlyMap<number, readonly Commit[]>;
  /** How many of them changed each file. */
  byPath: ReadonlyMap<string, number>;
}

const cacheOf = memoizeWeak((project: Project) => {
  const cache = new AnswerCache(join(indexOf(project).folder, `past-commits-${VERSION}.db`));
  project.onClose(() => cache.close());
  return cache;
});

/** Where git fails, as in a clone that lacks old trees, the commits that it printed before are used. */
async function readCommits({ root, signal }: Project, tip: string): Promise<Commit[]> {
  const selection = [`-n${RECENT_COMMITS}`, '--no-merges', tip, '--'];
  const args = [...LOG, '-z', '--format=%x01%s', '--name-only', '--no-renames', '--relative', ...selection];
  const { stdout } = await tryGit(root, args, { signal, maxBytes: MAX_LOG_BYTES });
  const commits: Commit[] = [];
  for (const record of recordsOf(stdout)) {
    if (record.startsWith('\x01'))
      commits.push([[...new Set(record.slice(0, SUBJECT_CHARACTERS).match(IDENTIFIER)?.flatMap(termsOf))], []]);
    else commits.at(-1)?.[1].push(record.replace(/^\n/, ''));
  }
  return commits.filter(([, paths]) => paths.length > 0 && paths.length <= MAX_FILES);
}

async function commitsUpTo(project: Project, revision: string): Promise<Commit[]> {
  const { root, repository, signal } = project;
  const found = repository && (await tryGit(root, ['rev-parse', '--verify', '--quiet', revision], { signal }));
  if (found?.status !== 0) return [];
  const tip = found.stdout.toString().trim();
  // The cache keeps one entry for HEAD and one for the last other revision.
  const family = `${root} ${revision === 'HEAD'}\n`;
  const cached = cacheOf(project).get(family + tip) as Commit[] | undefined;
  if (cached) return cached;
  const commits = await readCommits(project, tip);
  cacheOf(project).set(family + tip, commits, family);
  return commits;
}

function indexCommits(commits: readonly Commit[]): PastCommits {
  const byTerm = new Map<number, Commit[]>();
  const byPath = new Map<string, number>();
  for (const commit of commits) {
    for (const term of commit[0]) if (!byTerm.get(term)?.push(commit)) byTerm.set(term, [commit]);
    for (const path of commit[1]) byPath.set(path, (byPath.get(path) ?? 0) + 1);
  }
  return { count: commits.length, byTerm, byPath };
}

const known = new WeakMap<Snapshot, PastCommits>();

/** Git is asked once for each snapshot. A commit that leaves the files as they are counts from the next change on. */
export async function pastCommitsOf(project: Project, snapshot: Snapshot): Promise<PastCommits> {
  const commits = known.get(snapshot) ?? indexCommits(await commitsUpTo(project, snapshot.commit ?? 'HEAD'));
  known.set(snapshot, commits);
  return commits;
}

/** Returns a function that says, from 0 to 1, how much of the query the subjects of a file's commits have. */
export function pastCommitMatch(
  { count, byTerm, byPath }: PastCommits,
  { wordWeights }: Lexical,
): (entry: Entry) => number {
  const scores = new Map<string, number>();
  let full = 0;
  for (const [term, weight] of wordWeights) {
    full += weight * FULL_RARITY;
    const commits = byTerm.get(term) ?? [];
    const times = new Map<string, number>();
    for (const [, paths] of commits)
      for (const path of paths) times.set(path, (times.get(path) ?? 0) + 1 / Math.sqrt(paths.length));
    for (const [path, own] of times) {
      const saturated = own / (own + 1 + BUSY_PENALTY * (byPath.get(path) ?? 0));
      scores.set(path, (scores.get(path) ?? 0) + weight * rarityOf(commits.length, count) * saturated);
    }
  }
  return ({ file }) => Math.min(1, (scores.get(file.path) ?? 0) / (full || 1));
}
