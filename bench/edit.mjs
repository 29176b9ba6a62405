// Measures `edit` on real repositories: replays of commits, every symbol written back, and speed beside git.
// node bench/edit.mjs --corpora DIR [--only replay,symbols,speed] [--repository NAME] [--commits 200] [--skip 0]
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { structuredPatch } from 'diff';
import { open } from '../dist/js/index.js';
import { checkout, git, PINNED, scratchFolder } from './checkout.mjs';

const { values: options } = parseArgs({
  options: {
    corpora: { type: 'string' },
    only: { type: 'string', default: 'replay,symbols,speed' },
    commits: { type: 'string', default: '200' },
    skip: { type: 'string', default: '0' },
    repository: { type: 'string' },
    rounds: { type: 'string', default: '60' },
  },
});
if (!options.corpora) throw new Error('Give --corpora DIR, a folder with clones of flask, hono and sympy.');
process.env.CODELORE_HOME = scratchFolder('home');
process.env.CODELORE_OFFLINE = '1';

const raw = (root, ...args) => execFileSync('git', args, { cwd: root, maxBuffer: 1e9, stdio: 'pipe' });
const listed = (root, ...args) =>
  raw(root, ...args)
    .toString()
    .split('\0')
    .slice(0, -1);
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function tally() {
  const counts = { same: 0, different: [], refused: {} };
  const refuse = (error) => {
    if (!error.code || error.name !== 'LoreError') throw error;
    const reason = error.message
      .replace(/^Change .*? made\. /, '')
      .split('\n')[0]
      .replace(/\S*[./_]\w\S*|\d+/g, '…')
      .slice(0, 110);
    counts.refused[reason] = (counts.refused[reason] ?? 0) + 1;
  };
  return { counts, refuse };
}

/** Each hunk becomes one replacement, last first, with as much context as makes its old text unique. */
function replacements({ path, before, after }) {
  if (!after) return [{ op: 'delete', path }];
  if (!before?.length) return [{ op: 'write', path, text: after.toString() }];
  const [lines, wanted] = [before, after].map((bytes) => bytes.toString().split(/(?<=\n)/));
  const { hunks } = structuredPatch(path, path, before.toString(), after.toString(), '', '', { context: 0 });
  return hunks.reverse().map(({ oldStart, oldLines, newStart, newLines }) => {
    const [start, whole] = [oldStart - 1, lines.join('')];
    const fresh = wanted.slice(newStart - 1, newStart - 1 + newLines);
    for (let context = 0; ; context++) {
      const [from, to] = [Math.max(0, start - context), start + oldLines + context];
      const old = lines.slice(from, to).join('');
      if (!old || whole.indexOf(old) !== whole.lastIndexOf(old)) continue;
      const text = [...lines.slice(from, start), ...fresh, ...lines.slice(start + oldLines, to)].join('');
      lines.splice(start, oldLines, ...fresh);
      return { op: 'replace', path, old, text };
    }
  });
}

/** The newest commits that are no merges and change something, each with its patch and both sides of its files. */
function commitsOf(name) {
  const source = join(options.corpora, name);
  const skip = Number(options.skip);
  const range = ['--no-merges', `--max-count=${skip + 2 * options.commits}`, PINNED[name].commit];
  const commits = raw(source, 'log', '--raw', '--no-abbrev', '--no-renames', '-z', '--format=%x01%H', ...range)
    .toString()
    .split('\x01')
    .map((entry) => ({ id: entry.slice(0, 40), sides: [...entry.matchAll(/:\d+ \d+ (\w+) (\w+) \w\0([^\0]+)/g)] }))
    .filter(({ sides }) => sides.length > 0)
    .slice(skip, skip + Number(options.commits));
  const ids = commits.map(({ id }) => id);
  const patches = raw(source, 'show', '-M', '--format=%x00', ...ids)
    .toString()
    .split(/^\0\n/m)
    .slice(1);
  const oids = commits
    .flatMap(({ sides }) => sides.flatMap((side) => side.slice(1, 3)))
    .filter((oid) => /[^0]/.test(oid));
  const batch = execFileSync('git', ['cat-file', '--batch'], {
    cwd: source,
    input: `${oids.join('\n')}\n`,
    maxBuffer: 1e9,
  });
  const blobs = new Map();
  for (let at = 0; at < batch.length; ) {
    const end = batch.indexOf('\n', at);
    const [oid, , size] = batch.toString('latin1', at, end).split(' ');
    if (size === undefined) throw new Error(`The clone of ${name} lacks ${oid}.`);
    at = end + Number(size) + 2;
    blobs.set(oid, batch.subarray(end + 1, at - 1));
  }
  return commits.map(({ id, sides }, index) => ({
    id,
    patch: patches[index],
    files: sides.map(([, before, after, path]) => ({ path, before: blobs.get(before), after: blobs.get(after) })),
  }));
}

/** Whether the folder holds that side of the files, and no other file. */
function holds(root, files, side) {
  const present = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());
  const wanted = files.filter((file) => file[side]);
  const isRight = ({ path, [side]: bytes }) =>
    existsSync(join(root, path)) && bytes.equals(readFileSync(join(root, path)));
  return present.length === wanted.length && wanted.every(isRight);
}

/** Each commit is replayed in a folder with the files that it touches, as they were before it, and is then undone. */
async function replay(name) {
  const root = scratchFolder(name);
  const lore = await open(root);
  const results = { patch: tally(), replace: tally() };
  const commits = commitsOf(name);
  let [undoneExactly, binary] = [0, 0];
  for (const { id, patch, files } of commits) {
    for (const entry of readdirSync(root)) rmSync(join(root, entry), { recursive: true });
    for (const { path, before } of files.filter((file) => file.before)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), before);
    }
    for (const [kind, { counts, refuse }] of Object.entries(results)) {
      // No text can stand for such a file, so there is no `replace` to try.
      if (kind === 'replace' && files.some(({ after }) => after?.includes(0))) {
        binary++;
        continue;
      }
      const changes = kind === 'patch' ? [{ op: 'patch', text: patch }] : files.flatMap(replacements);
      const result = await lore.edit({ changes, format: false }).catch(refuse);
      if (result && holds(root, files, 'after')) counts.same++;
      else if (result) counts.different.push(id);
      if (result?.applied) await lore.session({ action: 'undo' });
      if (!holds(root, files, 'before')) throw new Error(`${name} ${id}: the ${kind} left something behind.`);
      if (result?.applied) undoneExactly++;
    }
  }
  await lore.close();
  return {
    commits: commits.length,
    patch: results.patch.counts,
    replace: { ...results.replace.counts, binary },
    undoneExactly,
  };
}

async function writeBack(name) {
  const root = checkout(options.corpora, name);
  const lore = await open(root);
  await lore.index({ vectors: false });
  const { counts, refuse } = tally();
  const query = 'MATCH (s:Symbol) RETURN s.path, s.qualifiedName, s.startLine, s.endLine, s.kind';
  const symbols = [];
  for (let cursor = 'c0'; cursor; ) {
    const page = await lore.analyze({ query, limit: 10_000, cursor });
    symbols.push(...page.findings.map(({ values }) => values));
    cursor = page.next;
  }
  for (const target of new Set(
    symbols.map(([path, symbol, start, end, kind]) =>
      /test|section/.test(kind) ? `${path}:${start}-${end}` : `${path}#${symbol}`,
    ),
  )) {
    for (const { ref, text, hash } of (await lore.read({ targets: [target] })).items) {
      const result = await lore
        .edit({ changes: [{ op: 'symbol', target: ref, text, expect: hash }], format: false })
        .catch(refuse);
      if (result?.applied) {
        counts.different.push(ref);
        await lore.session({ action: 'undo' });
      } else if (result) counts.same++;
    }
  }
  await lore.close();
  return { ...counts, treeClean: git(root, 'status', '--porcelain') === '' };
}

/** For each kind of edit: the line to look for, what it becomes, and its share of the rounds. */
const KINDS = {
  body: [/^ +return [\w.]+\(.*\)\n/gm, (line) => line.replace(/return (.*)/, 'return ($1)'), 1],
  signature: [/^def \w+\(\w.*\n/gm, (line) => line.replace('(', '(extra_argument, '), 0.25],
};
const WARM_UP = 5;

/** One line changes in each round, in files spread evenly over the project. Then git commits it. */
async function speed(name) {
  const root = checkout(options.corpora, name);
  const lore = await open(root);
  await lore.index({ vectors: false });
  const commit = () =>
    git(root, '-c', 'user.name=b', '-c', 'user.email=b@example.com', '-c', 'gc.auto=0', 'commit', '-qam', 'x');
  // Both tools reread every file that is only seconds old.
  await new Promise((resolve) => setTimeout(resolve, 2500));
  git(root, 'update-index', '--refresh');
  const results = {};
  for (const [kind, [pattern, alter, share]] of Object.entries(KINDS)) {
    const sites = listed(root, 'ls-files', '-z', '*.py').flatMap((path) => {
      const text = /(?:^|\/)test/.test(path) ? '' : readFileSync(join(root, path), 'utf8');
      const old = text.match(pattern)?.find((line) => text.indexOf(line) === text.lastIndexOf(line));
      return old ? { op: 'replace', path, old, text: alter(old) } : [];
    });
    const [rounds, times] = [WARM_UP + Math.ceil(options.rounds * share), []];
    for (let round = 0; round < rounds; round++) {
      const started = performance.now();
      const { applied, gaps } = await lore.edit({
        changes: [sites[Math.floor((round * sites.length) / rounds)]],
        format: false,
      });
      const between = performance.now();
      commit();
      if (!applied || gaps.some(({ code }) => code === 'indexing'))
        throw new Error('The edit was not made with all checks.');
      times.push([between - started, performance.now() - between]);
    }
    const [edit, gitCommit] = [0, 1].map((side) => times.slice(WARM_UP).map((pair) => pair[side]));
    const sum = (numbers) => numbers.reduce((a, b) => a + b);
    const figures = {
      firstEditMs: times[0][0],
      editMs: median(edit),
      gitCommitMs: median(gitCommit),
      ratio: median(edit) / median(gitCommit),
      ratioOfTotals: sum(edit) / sum(gitCommit),
    };
    results[kind] = Object.fromEntries(Object.entries(figures).map(([key, value]) => [key, Number(value.toFixed(2))]));
  }
  await lore.close();
  return results;
}

const PARTS = { replay: [replay, 'flask', 'hono'], symbols: [writeBack, 'flask', 'hono'], speed: [speed, 'sympy'] };
for (const part of options.only.split(',')) {
  const [measure, ...names] = PARTS[part];
  for (const name of options.repository ? [options.repository] : names)
    console.log(part, name, JSON.stringify(await measure(name), null, 1));
}
