// Measures `edit` on real repositories: replays of commits, every symbol written back, and speed beside git.
// node bench/edit.mjs --corpora DIR [--only replay,symbols,speed] [--repository NAME] [--commits 200] [--skip 0]
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { open } from '../dist/js/index.js';
import { checkout, git, moveTo, scratchFolder } from './checkout.mjs';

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
function replacements(root, commit, path) {
  const diff = raw(
    root,
    'diff',
    '-U0',
    '--text',
    '--no-renames',
    `${commit}^`,
    commit,
    '--',
    `:(literal)${path}`,
  ).toString();
  const [lines, wanted] = [`${commit}^`, commit].map((side) =>
    raw(root, 'show', `${side}:${path}`)
      .toString()
      .split(/(?<=\n)/),
  );
  if (lines.join('') === '') return [{ op: 'write', path, text: wanted.join('') }];
  return [...diff.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)].reverse().map((match) => {
    const [oldStart, oldCount, newStart, newCount] = match.slice(1).map((part) => Number(part ?? 1));
    const start = oldStart - Math.sign(oldCount);
    const fresh = wanted.slice(newStart - 1, newStart - 1 + newCount);
    const whole = lines.join('');
    for (let context = 0; ; context++) {
      const from = Math.max(0, start - context);
      const [above, below] = [lines.slice(from, start), lines.slice(start + oldCount, start + oldCount + context)];
      const old = lines.slice(from, start + oldCount + context).join('');
      if (!old || whole.indexOf(old) !== whole.lastIndexOf(old)) continue;
      lines.splice(start, oldCount, ...fresh);
      return { op: 'replace', path, old, text: [...above, ...fresh, ...below].join('') };
    }
  });
}

const CHANGES = {
  patch: (root, commit) => [{ op: 'patch', text: raw(root, 'diff', '-M', `${commit}^`, commit).toString() }],
  replace: (root, commit, files) =>
    files.flatMap(({ status, path }) => {
      if (status === 'D') return { op: 'delete', path };
      return status === 'A'
        ? { op: 'write', path, text: raw(root, 'show', `${commit}:${path}`).toString() }
        : replacements(root, commit, path);
    }),
};

/** Whether the named files have the commit's bytes, and git sees no change to any other. */
function holds(root, commit, files, base) {
  const isRight = ({ path, [commit === base ? 'before' : 'after']: bytes }) =>
    bytes
      ? existsSync(join(root, path)) && bytes.equals(readFileSync(join(root, path)))
      : !lstatSync(join(root, path), { throwIfNoEntry: false });
  const changed = listed(root, 'status', '--porcelain', '-z', '-uall', '--no-renames').map((entry) => entry.slice(3));
  return files.every(isRight) && changed.every((path) => files.some((file) => file.path === path));
}

async function replay(name) {
  const root = checkout(options.corpora, name);
  const lore = await open(root);
  await lore.index({ vectors: false });
  const results = { patch: tally(), replace: tally() };
  let [seen, done, undone, binary] = [0, 0, 0, 0];
  for (const commit of git(root, 'rev-list', '--no-merges', 'HEAD').split('\n')) {
    if (done === Number(options.commits)) break;
    const base = git(root, 'rev-parse', `${commit}^`);
    const entries = listed(root, 'diff', '--name-status', '-z', '--no-renames', base, commit);
    if (entries.length === 0) continue;
    if (++seen <= Number(options.skip)) continue;
    done++;
    moveTo(root, base);
    const files = entries.flatMap((status, index) => {
      if (index % 2) return [];
      const path = entries[index + 1];
      const [before, after] = [status !== 'A' && base, status !== 'D' && commit].map((side) =>
        side ? raw(root, 'show', `${side}:${path}`) : undefined,
      );
      return { status, path, before, after };
    });
    for (const [kind, { counts, refuse }] of Object.entries(results)) {
      // No text can stand for such a file, so there is no `replace` to try.
      if (kind === 'replace' && files.some(({ after }) => after?.includes(0))) {
        binary++;
        continue;
      }
      const result = await lore.edit({ changes: CHANGES[kind](root, commit, files), format: false }).catch(refuse);
      if (result && holds(root, commit, files, base)) counts.same++;
      else if (result) counts.different.push(commit);
      if (result?.applied) await lore.session({ action: 'undo' });
      if (!holds(root, base, files, base)) throw new Error(`${name} ${commit}: the ${kind} left something behind.`);
      if (result?.applied) undone++;
    }
  }
  await lore.close();
  return {
    commits: done,
    patch: results.patch.counts,
    replace: { ...results.replace.counts, binary },
    undoneExactly: undone,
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
