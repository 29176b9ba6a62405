// What an agent waits for and reads, over MCP. The two sides take turns, so that load on the machine hits both.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { rgPath } from '@vscode/ripgrep';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { checkout, git } from '../checkout.mjs';
import { staleAnswers } from '../freshness.mjs';
import { codelore } from './codelore.mjs';
import { connect, cost, elapsed, median, run } from './programs.mjs';
import { labelledQueries } from './quality.mjs';

const FRESH_ROUNDS = 1000;
const FIRST_SEARCHES = 5;
/** Before the first search: none, as for a script, and the time that a model takes to read its task. */
const PAUSES_MS = { 'at once': 0, 'after 5 s': 5000 };
/** The peer's daemon outlives its client by two seconds. */
const PEER_EXIT_MS = 3000;
/** Loaded before a server, this makes it scan the tree for every answer, as it does on macOS and Windows. */
const NO_WATCHER = `data:text/javascript,import fs from 'node:fs'; import module from 'node:module';
  fs.watch = () => { throw new Error('no watcher'); }; module.syncBuiltinESMExports();`;
const PATTERNS = {
  text: ['deprecated', 'TODO', 'not supported'],
  regex: ['TODO|FIXME', '\\btimeout\\w*\\s*=', '^import .*json'],
};
/** A new function, and one that calls it. */
const ADDITIONS = {
  '.ts': (name) => `function ${name}() {}\nfunction use${name}() { ${name}(); }`,
  '.js': (name) => `function ${name}() {}\nfunction use${name}() { ${name}(); }`,
  '.py': (name) => `def ${name}(): pass\ndef use${name}(): ${name}()`,
  '.go': (name) => `func ${name}() {}\nfunc use${name}() { ${name}() }`,
  '.rs': (name) => `fn ${name}() {}\nfn use${name}() { ${name}(); }`,
  '.java': (name) => `class Added { void ${name}() {} void use${name}() { ${name}(); } }`,
};

const middle = (runs, pick = ({ ms }) => ms) => (runs.length > 0 ? median(runs.map(pick)) : undefined);
const tokensOf = ({ value }) => countTokens(value, { disallowedSpecial: new Set() });
const peerServer = (peer, root) => peer.program(root, 'serve', '--mcp', '--path', root);

/** For a repository with no labels, the subjects of its last commits stand in. */
export function queriesFor(name, root) {
  const labelled = labelledQueries(name);
  return labelled.length > 0 ? labelled : git(root, 'log', '-30', '--no-merges', '--format=%s').split('\n');
}

/** A server on a complete index. Files younger than about two seconds are hashed on each query, so it waits that out. */
async function warmServer(tool, root) {
  await sleep(2200);
  run(tool.program(root, 'index'));
  return connect(tool.program(root, 'serve'));
}

export async function warm(name, { ours, peer, rootFor, report }) {
  const root = rootFor(ours, name);
  if (peer) run(peer.index(rootFor(peer, name)));
  const ourSide = await warmServer(ours, root);
  const peerSide = peer && (await connect(peerServer(peer, rootFor(peer, name))));
  const [own, other] = [[], []];
  for (const query of ['warm up', ...queriesFor(name, root)]) {
    own.push(await elapsed(() => ourSide.call('search', { query })));
    if (peer) other.push(await elapsed(() => peerSide.call('codegraph_explore', { query })));
  }
  await Promise.all([ourSide.close(), peerSide?.close()]);
  report(name, 'warm: first search of a new server, ms', own.shift().ms, other.shift()?.ms);
  report(name, `warm: search, median ms (n=${own.length})`, middle(own), middle(other));
  report(name, 'warm: search, median o200k tokens', middle(own, tokensOf), middle(other, tokensOf));
}

/** The first searches of a new server on a complete index, sent one after another once it has listed its tools. */
export async function first(name, { ours, peer, rootFor, runs, report }) {
  const root = rootFor(ours, name);
  await (await warmServer(ours, root)).close();
  if (peer) run(peer.index(rootFor(peer, name)));
  const timeFirst = async (program, tool, queries, pause) => {
    const server = await connect(program);
    await sleep(pause);
    const times = [];
    for (const query of queries) times.push((await elapsed(() => server.call(tool, { query }))).ms);
    await server.close();
    await sleep(PEER_EXIT_MS);
    return times;
  };
  const all = queriesFor(name, root);
  const total = (times) => times.reduce((sum, ms) => sum + ms);
  for (const [when, pause] of Object.entries(PAUSES_MS)) {
    const [own, other] = [[], []];
    for (let round = 0; round < runs; round++) {
      const queries = Array.from(
        { length: FIRST_SEARCHES },
        (_, at) => all[(round * FIRST_SEARCHES + at) % all.length],
      );
      own.push(await timeFirst(ours.program(root, 'serve'), 'search', queries, pause));
      if (peer) other.push(await timeFirst(peerServer(peer, rootFor(peer, name)), 'codegraph_explore', queries, pause));
    }
    report(name, `first: ${FIRST_SEARCHES} searches ${when}, total ms`, middle(own, total), middle(other, total));
    report(name, `first: ${FIRST_SEARCHES} searches ${when}, median ms`, middle(own, median), middle(other, median));
  }
}

/** Each `trace` asks for the callers of what the search before it found. */
export async function command(name, { ours, rootFor, runs, report }) {
  const root = rootFor(ours, name);
  await (await warmServer(ours, root)).close();
  const [searches, traces] = [[], []];
  for (const query of queriesFor(name, root).slice(0, 3 * runs)) {
    searches.push(cost(ours.program(root, 'search', '--json', '--', query)));
    const found = JSON.parse(searches.at(-1).stdout).hits.find(({ symbol }) => symbol?.kind.match(/function|method/));
    if (found) traces.push(cost(ours.program(root, 'trace', '--direction', 'callers', found.ref)));
  }
  for (const [key, title] of Object.entries({ wall: 'wall s', cpu: 'CPU s' })) {
    const [search, trace] = [searches, traces].map((costs) => middle(costs, (one) => one[key]));
    report(name, `command: search, median ${title}`, search, trace, { against: 'trace' });
  }
}

export async function sweep(name, { ours, rootFor, report }) {
  const root = rootFor(ours, name);
  const watching = await warmServer(ours, root);
  const program = ours.program(root, 'serve');
  const scanning = await connect({ ...program, args: ['--import', NO_WATCHER, ...program.args] });
  const [own, other] = [[], []];
  for (const query of queriesFor(name, root)) {
    own.push(await elapsed(() => scanning.call('search', { query })));
    other.push(await elapsed(() => watching.call('search', { query })));
  }
  await Promise.all([scanning.close(), watching.close()]);
  report(name, 'sweep: search without a watcher, median ms', middle(own), middle(other), { against: 'with one' });
}

export async function startup(name, { corpora, peer, rootFor, runs, report }) {
  const root = checkout(corpora, name);
  const [query] = queriesFor(name, root);
  if (peer) run(peer.index(rootFor(peer, name)));
  const [fresh, during, answers, other] = [[], [], [], []];
  for (let round = 0; round < runs; round++) {
    const tool = codelore();
    const first = await elapsed(() => connect(tool.program(root, 'serve')));
    const answer = elapsed(() => first.value.call('search', { query }));
    await sleep(300);
    during.push(await elapsed(() => first.value.listTools()));
    answers.push(await answer);
    fresh.push(first);
    await first.value.close();
    if (!peer) continue;
    other.push(await elapsed(() => connect(peerServer(peer, rootFor(peer, name)))));
    await other.at(-1).value.close();
    await sleep(PEER_EXIT_MS);
  }
  report(name, 'startup: launch to tools/list with no index, ms', middle(fresh), middle(other));
  report(name, 'startup: tools/list 300 ms into the first index, ms', middle(during));
  const partial = answers.some(({ value }) => value.includes('Still indexing')) ? ', from a part' : '';
  report(name, `startup: first answer with no index${partial}, ms`, middle(answers));
  report(
    name,
    'startup: tool list, o200k tokens',
    ...[fresh, other].map(([one]) => one && countTokens(JSON.stringify(one.value.tools))),
  );
}

/** Of the source files in the repository's main language, the one in the middle by size. */
function typicalFile(root) {
  const paths = git(root, 'ls-files', '-z')
    .split('\0')
    .filter((path) => !/test|spec|fixture|playground|example/i.test(path));
  const [most] = Object.keys(ADDITIONS)
    .map((ending) => paths.filter((path) => extname(path) === ending))
    .sort((a, b) => b.length - a.length);
  const sizeOf = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.size ?? 0;
  return most.sort((a, b) => sizeOf(a) - sizeOf(b))[most.length >> 1];
}

export async function edit(name, { ours, peer, rootFor, runs, report }) {
  const roots = [ours, peer].filter(Boolean).map((tool) => rootFor(tool, name));
  const path = typicalFile(roots[0]);
  const original = readFileSync(join(roots[0], path), 'utf8');
  const write = (text) => {
    for (const root of roots) writeFileSync(join(root, path), text);
  };
  if (peer) run(peer.index(roots[1]));
  const server = await warmServer(ours, roots[0]);
  const questions = { search: (query) => ({ query }), trace: (target) => ({ target, direction: 'callers' }) };
  for (const [tool, input] of Object.entries(questions).filter(([asked]) =>
    server.tools.some((listed) => listed.name === asked),
  )) {
    const [own, other] = [[], []];
    // The first round warms the server, and does not count.
    for (let round = 0; round <= runs; round++) {
      const added = `added${tool}${round}`;
      write(`${original}\n${ADDITIONS[extname(path)](added)}\n`);
      own.push(await elapsed(() => server.call(tool, input(added))));
      if (!own.at(-1).value.includes(path)) throw new Error(`${tool} missed the edit:\n${own.at(-1).value}`);
      if (peer) other.push(await elapsed(() => run(peer.index(roots[1]))));
    }
    report(name, `edit: one file, then ${tool}, ms`, middle(own.slice(1)), middle(other.slice(1)), {
      against: 'codegraph sync',
    });
  }
  write(original);
  await server.close();
}

export async function text(name, { corpora, runs, report }) {
  const root = checkout(corpora, name);
  const server = await warmServer(codelore(), root);
  await server.call('search', { query: 'warm up', mode: 'text' });
  for (const [mode, patterns] of Object.entries(PATTERNS)) {
    const [own, other] = [[], []];
    for (const query of Array(runs * 2)
      .fill(patterns)
      .flat()) {
      const args = [
        '--no-config',
        '--hidden',
        '--glob=!.git',
        '-in',
        ...(mode === 'text' ? ['-F'] : []),
        '-e',
        query,
        '.',
      ];
      own.push(await elapsed(() => server.call('search', { query, mode })));
      other.push(await elapsed(() => run({ command: rgPath, args, cwd: root, statuses: [0, 1] })));
    }
    report(name, `text: mode ${mode}, median ms`, middle(own), middle(other), { against: 'rg' });
  }
  await server.close();
}

export async function fresh(name, { corpora, report }) {
  const root = checkout(corpora, name);
  const { lore } = await codelore().open(root);
  const stale = await staleAnswers(lore, root, FRESH_ROUNDS);
  await lore.close();
  for (const line of stale) console.error(`  ${line}`);
  report(name, `fresh: stale answers in ${FRESH_ROUNDS} rounds`, stale.length);
}
