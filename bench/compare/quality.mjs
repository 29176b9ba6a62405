// Scores both engines on the labelled sets. Each set gives counts per query, and turns their sums into figures.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import { checkout, git, moveTo, PINNED } from '../checkout.mjs';

const LABELS = fileURLToPath(new URL('../labels', import.meta.url));
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
const readRows = (file) =>
  file.endsWith('.json')
    ? readJson(file)
    : readFileSync(file, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));

export function labelledQueries(name) {
  const files = ['search', 'search-more'].map((set) => join(LABELS, set, `${name}.jsonl`));
  return files
    .filter(existsSync)
    .flatMap(readRows)
    .map(({ query }) => query);
}

const FILES = {
  async score(engine, { query, files }) {
    const found = [...new Set((await engine.search(query, 50)).map(({ path }) => path))];
    const rank = found.findIndex((path) => files.includes(path)) + 1;
    const miss = rank !== 1 && `rank ${rank || '-'} ${files[0]} (first: ${found[0]}): ${query.slice(0, 80)}`;
    return { first: Number(rank === 1), five: Number(rank >= 1 && rank <= 5), miss };
  },
  figures: (sum, count) => ({ first: sum('first') / count, 'top five': sum('five') / count }),
};

/** A site that the labels place in neither list could not be decided by the compiler, and does not count. */
const CALLS = {
  ranks: false,
  async score(engine, target) {
    const sites = await engine.callers(target);
    const holds = ([path, first, last], site) => site.path === path && first <= site.line && site.line <= last;
    const isIn = (list, site) => list.some((call) => holds(call, site));
    const found = target.calls.filter((call) => sites.some((site) => holds(call, site))).length;
    const wrong = sites.filter((site) => isIn(target.others, site) && !isIn(target.calls, site)).length;
    const calls = target.calls.length;
    const miss =
      (found < calls || wrong > 0) &&
      `${target.path}:${target.line} ${target.name}: ${found} of ${calls}, ${wrong} wrong`;
    return { found, wrong, calls, miss };
  },
  figures: (sum) => ({ precision: sum('found') / (sum('found') + sum('wrong')), recall: sum('found') / sum('calls') }),
};

const NDCG = {
  async score(engine, { query, relevant, secondary = [] }) {
    const hits = (await engine.search(query, 10)).slice(0, 10);
    const targets = [...relevant, ...secondary].map((target) => (target.path ? target : { path: target }));
    const rankOf = ({ path, start_line: start = 0, end_line: end = Number.POSITIVE_INFINITY }) =>
      hits.findIndex(
        (hit) =>
          (`/${path}`.endsWith(`/${hit.path}`) || hit.path.endsWith(`/${path}`)) &&
          hit.endLine >= start &&
          hit.startLine <= end,
      );
    const gain = (ranks) => [...ranks].reduce((sum, rank) => (rank < 0 ? sum : sum + 1 / Math.log2(rank + 2)), 0);
    const ndcg = gain(new Set(targets.map(rankOf))) / gain(targets.slice(0, 10).keys());
    return { ndcg, miss: ndcg < 0.5 && `${ndcg.toFixed(2)} ${targets[0].path}: ${query}` };
  },
  figures: (sum, count) => ({ 'NDCG@10': sum('ndcg') / count }),
};

export const SETS = {
  search: { ...FILES, folder: () => join(LABELS, 'search') },
  'search-more': { ...FILES, folder: () => join(LABELS, 'search-more') },
  calls: { ...CALLS, folder: () => join(LABELS, 'calls') },
  issues: { ...FILES, external: true, folder: (evals) => join(evals, 'issues') },
  semble: {
    ...NDCG,
    external: true,
    folder: (evals) => join(evals, 'semble/annotations'),
    pin: (name, evals) => readJson(join(evals, 'semble/repos.json')).find((listed) => listed.name === name),
  },
};

async function scoreRepository(set, tool, name, rows, { corpora, evals, misses, rootFor }) {
  const { revision = PINNED[name]?.commit, benchmark_root: folder } = set.pin?.(name, evals) ?? {};
  const commitOf = (row) => row.commit ?? revision;
  // Oldest first, so that each step changes few files.
  const commits = git(join(corpora, name), 'rev-list', '--no-walk', '--reverse', ...new Set(rows.map(commitOf))).split(
    '\n',
  );
  const root = set.external ? checkout(corpora, name, commits[0]) : rootFor(tool, name);
  const scores = [];
  for (const commit of commits) {
    if (commit !== commits[0]) moveTo(root, commit);
    const engine = await tool.open(join(root, folder ?? ''), set);
    for (const row of rows.filter((listed) => commitOf(listed) === commit)) scores.push(await set.score(engine, row));
    await engine.close();
  }
  if (misses && tool.name === 'codelore') for (const { miss } of scores) if (miss) console.error(`  ${miss}`);
  return scores;
}

export async function measureQuality(setName, bench) {
  const { ours, peer, corpora, names, report } = bench;
  const set = SETS[setName];
  const folder = set.folder(bench.evals);
  const show = (name, ...both) => {
    const [own, other] = both.map((scores) =>
      set.figures((key) => scores.reduce((sum, score) => sum + score[key], 0), scores.length),
    );
    for (const [figure, value] of Object.entries(own)) {
      report(name, `${setName}: ${figure} (n=${both[0].length})`, value, other?.[figure], { isShare: true });
    }
  };
  const tools = peer ? [ours, peer] : [ours];
  const all = tools.map(() => []);
  let repositories = 0;
  for (const file of readdirSync(folder)) {
    const { name } = parse(file);
    if (names.length > 0 && !names.includes(name)) continue;
    if (!existsSync(join(corpora, name))) {
      console.error(`${setName}: skipped ${name}, which is not in ${corpora}`);
      continue;
    }
    const scores = [];
    for (const tool of tools) scores.push(await scoreRepository(set, tool, name, readRows(join(folder, file)), bench));
    show(name, ...scores);
    for (const [index, some] of scores.entries()) all[index].push(...some);
    repositories++;
  }
  if (repositories > 1) show('all', ...all);
}
