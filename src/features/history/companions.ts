// What recent commits tell about files: how often each changes, with which others, and who changes them.
import type { Call } from '../../core/call.ts';
import type { Gap } from '../../core/gaps.ts';
import { git, recordsOf } from '../../platform/git/git.ts';
import { LOG } from '../../platform/git/log.ts';
import { hiddenPaths } from '../../platform/workspace/access.ts';
import type { Project } from '../../project/project.ts';
import { headOf, historyCacheOf, noHistory, SHALLOW, shallowBoundary } from './checkout.ts';
import { isBot, personName } from './people.ts';

const RECENT_COMMITS = 3000;
/** A commit that touches more files is a bulk change, which says nothing about what belongs together. */
const BULK_COMMIT_FILES = 30;
const MIN_TOGETHER = 2;
const MIN_SHARE = 0.2;

interface CommitChanges {
  author: string;
  date: string;
  /** The changed files, under their latest names. */
  paths: string[];
  sweep?: boolean;
}

export interface Companions {
  /** Strongest first. `path` changed in `together` of the `of` recent commits that changed `with`. */
  files: { path: string; with: string; together: number; of: number }[];
  /** Ordered by their number of commits to the given files. `last` is the date of the latest. */
  people: { name: string; commits: number; last: string }[];
  gaps: Gap[];
}

export interface ChangeCounts {
  /** Commits per file that still exists, under its present name. */
  counts: Map<string, number>;
  /** How many commits were looked at, and the date of the oldest. */
  commits: number;
  since?: string;
  gaps: Gap[];
}

async function readCommitChanges(project: Project, head: string, signal: AbortSignal): Promise<CommitChanges[]> {
  const { root, repository } = project;
  const log = [...LOG, '-z', '--no-merges', `-n${RECENT_COMMITS}`, '--format=%x01%H %as %aN'];
  const changes = ['--name-status', '--relative', '-l200', head, '--'];
  const inside = repository?.prefix ? ['.'] : [];
  const records = recordsOf(
    // A partial clone lacks the old contents that rename detection needs, so only exact renames are found there.
    await git(root, [...log, '-M', ...changes, ...inside], { signal }).catch(() =>
      git(root, [...log, '-M100%', ...changes, ...inside], { signal }),
    ),
  );
  const present = recordsOf(await git(root, ['ls-tree', '-r', '-z', '--name-only', head], { signal }));
  const latest = new Map(present.map((path) => [path, path]));
  const ends = new Set(shallowBoundary(project));
  const commitChanges: (CommitChanges & { size: number })[] = [];
  let counts = true;
  for (let index = 0; index < records.length; index++) {
    const record = (records[index] ?? '').trimStart();
    if (record.startsWith('\x01')) {
      const [hash = '', date = '', ...name] = record.slice(1).split(' ');
      counts = !ends.has(hash);
      commitChanges.push({ author: personName(name.join(' ')), date, paths: [], size: 0 });
      continue;
    }
    const oldPath = /^[RC]/.test(record) ? records[++index] : undefined;
    const path = latest.get(records[++index] ?? '');
    if (oldPath && path) latest.set(oldPath, path);
    const change = commitChanges.at(-1);
    if (change) change.size++;
    if (path && counts && record !== 'R100') change?.paths.push(path);
  }
  return commitChanges.map(({ size, ...change }) => ({ ...change, ...(size > BULK_COMMIT_FILES && { sweep: true }) }));
}

async function recentCommitChanges(
  project: Project,
  call: Call,
): Promise<{ commitChanges: CommitChanges[]; gaps: Gap[] }> {
  const head = await headOf(project);
  if (!head) return { commitChanges: [], gaps: [noHistory(project)] };
  const ends = shallowBoundary(project);
  const family = `commitChanges ${project.root}\n`;
  const key = `${family}${head} ${ends}`;
  let commitChanges = historyCacheOf(project).get(key) as CommitChanges[] | undefined;
  if (!commitChanges) {
    commitChanges = await readCommitChanges(project, head, call.signal);
    historyCacheOf(project).set(key, commitChanges, family);
  }
  return { commitChanges, gaps: ends.length > 0 && commitChanges.length < RECENT_COMMITS ? [SHALLOW] : [] };
}

function tally(paths: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const path of paths) counts.set(path, (counts.get(path) ?? 0) + 1);
  return counts;
}

export async function changeCounts(project: Project, call: Call): Promise<ChangeCounts> {
  const { commitChanges, gaps } = await recentCommitChanges(project, call);
  const hidden = hiddenPaths(project);
  const counts = new Map([...tally(commitChanges.flatMap(({ paths }) => paths))].filter(([path]) => !hidden(path)));
  return { counts, commits: commitChanges.length, since: commitChanges.at(-1)?.date, gaps };
}

/**
 * Finds the files that usually change together with `paths`, which are relative to the root and are not listed
 * themselves.
 */
export async function companionsOf(project: Project, paths: readonly string[], call: Call): Promise<Companions> {
  const { commitChanges, gaps } = await recentCommitChanges(project, call);
  const hidden = hiddenPaths(project);
  const given = new Set(paths);
  const related = commitChanges.filter((change) => !change.sweep && change.paths.some((path) => given.has(path)));
  const pairs = [...given].flatMap((target) => {
    const own = related.filter((change) => change.paths.includes(target));
    return [...tally(own.flatMap((change) => change.paths))]
      .filter(([path, together]) => !given.has(path) && together >= Math.max(MIN_TOGETHER, own.length * MIN_SHARE))
      .map(([path, together]) => ({ path, with: target, together, of: own.length }));
  });
  // The added 2 keeps "2 of 2" below "9 of 10".
  pairs.sort((a, b) => b.together / (b.of + 2) - a.together / (a.of + 2));
  const seen = new Set<string>();
  const files = pairs.filter(({ path }) => !hidden(path) && !seen.has(path) && seen.add(path));
  // One person's name may differ in case between commits. The latest spelling is shown.
  const latest = new Map(related.toReversed().map((change) => [change.author.toLowerCase(), change]));
  const people = [...tally(related.map(({ author }) => author.toLowerCase()))]
    .filter(([name]) => !isBot(name))
    .sort((a, b) => b[1] - a[1])
    .slice(0, 5)
    .map(([name, commits]) => ({
      name: latest.get(name)?.author ?? name,
      commits,
      last: latest.get(name)?.date ?? '',
    }));
  return { files, people, gaps };
}
