// Measures `why`: agreement with blame, mechanical commits, verbatim quotes and speed on a long history.
// Usage: node bench/why.mjs --corpora DIR [--only example,blame,mechanical,held-out,speed,stall] [--lines 200] [--verbose]
// labels/why/ is model-labelled, from `git log -L` and `git log -G`, before `why` saw those lines. The rules were
// then corrected against mechanical.jsonl, and never against held-out.jsonl.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { open } from '../dist/js/index.js';
import { checkout, git, scratchFolder } from './checkout.mjs';

const { values: options } = parseArgs({
  options: {
    corpora: { type: 'string' },
    only: { type: 'string', default: 'example,blame,mechanical,held-out,speed,stall' },
    lines: { type: 'string', default: '200' },
    verbose: { type: 'boolean' },
  },
});
if (!options.corpora)
  throw new Error('Give --corpora DIR, a folder with clones of flask, hono, vite, gin, gson, ripgrep and sympy.');
Object.assign(process.env, { CODELORE_HOME: scratchFolder('home'), CODELORE_OFFLINE: '1' });
const CLI = fileURLToPath(new URL('../dist/js/codelore.js', import.meta.url));

const roots = new Map();
const rootOf = (name) => roots.get(name) ?? roots.set(name, checkout(options.corpora, name)).get(name);
const detail = (...parts) => options.verbose && console.log(' ', ...parts);
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const blamed = (root, path, line, ...flags) =>
  git(root, 'blame', '--porcelain', ...flags, `-L${line},${line}`, 'HEAD', '--', path).slice(0, 40);

async function using(name, work) {
  const lore = await open(rootOf(name));
  return work(lore, lore.root).finally(() => lore.close());
}

/** Drawn evenly from all the lines of source that are not blank. */
function seededLines(root, amount) {
  const all = git(root, 'ls-files', '-z', '*.py', '*.ts', '*.tsx', '*.js')
    .split('\0')
    .filter(Boolean)
    .flatMap((path) =>
      readFileSync(join(root, path), 'utf8')
        .split('\n')
        .flatMap((text, index) => (text.trim() ? { path, line: index + 1 } : [])),
    );
  let state = 20_240_229;
  return Array.from({ length: amount }, () => {
    state = (state * 48_271) % 2_147_483_647;
    return all.splice(state % all.length, 1)[0];
  });
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function example() {
  const path = 'src/flask/sessions.py';
  const lines = readFileSync(join(rootOf('flask'), path), 'utf8').split('\n');
  const target = `${path}:${lines.findIndex((text) => text.includes('keys.append(app.secret_key)')) + 1}`;
  const text = execFileSync(process.execPath, [CLI, '-C', rootOf('flask'), 'why', target], { encoding: 'utf8' });
  console.log(`flask ${target}: first cites ${/commit:\w+/.exec(text)}, ${countTokens(text)} tokens`);
  detail(text);
}

async function blame() {
  for (const name of ['flask', 'hono', 'vite']) {
    await using(name, async (lore, root) => {
      const lines = seededLines(root, Number(options.lines));
      const texts = new Map();
      let [held, first, quotes, verbatim] = [0, 0, 0, 0];
      for (const { path, line } of lines) {
        const { evidence } = await lore.why({ target: `${path}:${line}` });
        const expected = blamed(root, path, line, '-w', '-M', '-C');
        if (evidence.some(({ commit }) => commit === expected)) held++;
        else detail('missing', name, `${path}:${line}`, expected);
        if (evidence[0]?.commit === expected) first++;
        else detail('not first', name, `${path}:${line}`, evidence.find(({ commit }) => commit === expected)?.about);
        for (const { ref, quote } of evidence) {
          if (!texts.has(ref)) texts.set(ref, (await lore.read({ targets: [ref] })).items[0].text.slice(0, 200_000));
          quotes++;
          if (texts.get(ref).includes(quote)) verbatim++;
          else detail('not verbatim', name, ref);
        }
      }
      console.log(
        `${name}: blame's commit held for ${held} of ${lines.length}, first for ${first}; ${verbatim} of ${quotes} quotes verbatim`,
      );
    });
  }
}

async function labelled(set) {
  const file = new URL(`labels/why/${set}.jsonl`, import.meta.url);
  const labels = readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse);
  let [ours, theirs] = [0, 0];
  for (const { repository, path, line, meaning } of labels) {
    await using(repository, async (lore, root) => {
      const [first] = (await lore.why({ target: `${path}:${line}` })).evidence;
      if (first?.commit?.startsWith(meaning)) ours++;
      else detail('wrong', repository, `${path}:${line}`, 'wanted', meaning, 'got', first?.ref);
      if (blamed(root, path, line, '-w', '-M', '-C').startsWith(meaning)) theirs++;
    });
  }
  console.log(`meaning first on ${labels.length} ${set} lines: why ${ours}, git blame -w -M -C ${theirs}`);
}

async function speed() {
  await using('sympy', async (lore, root) => {
    const rows = [];
    for (const { path, line } of seededLines(root, 20)) {
      const ask = () => lore.why({ target: `${path}:${line}` });
      const first = await timed(ask);
      const plain = await timed(() => [
        blamed(root, path, line, '-w', '-M', '-C'),
        git(root, 'log', `-L${line},${line}:${path}`),
      ]);
      rows.push({ first: first / plain, again: (await timed(ask)) / plain, plain });
      detail(`${path}:${line}`, ...Object.values(rows.at(-1)).map((value) => value.toFixed(2)));
    }
    for (const [key, most] of [
      ['first', 1],
      ['again', 0.1],
    ]) {
      const ratios = rows.map((row) => row[key]);
      const within = ratios.filter((ratio) => ratio <= most).length;
      console.log(
        `sympy, ${key} why / (blame + log -L): median ${median(ratios).toFixed(2)}, at most ${most} for ${within} of ${rows.length}`,
      );
    }
    console.log(`sympy, blame + log -L: median ${Math.round(median(rows.map(({ plain }) => plain)))} ms`);
  });
}

/** History has no index. Its messages are read on the first search of them, which must not hold up other requests. */
async function stall() {
  await using('sympy', async (lore) => {
    const search = () => lore.search({ query: 'avoid infinite recursion in simplify', in: 'history' });
    const delays = monitorEventLoopDelay();
    delays.enable();
    const first = await timed(search);
    delays.disable();
    const [again, longest] = [await timed(search), delays.max / 1e6].map(Math.round);
    console.log(`sympy history search: first ${Math.round(first)} ms, again ${again} ms; longest stall ${longest} ms`);
  });
}

const parts = {
  stall,
  example,
  blame,
  mechanical: () => labelled('mechanical'),
  'held-out': () => labelled('held-out'),
  speed,
};
for (const part of options.only.split(',')) await parts[part]();
