// What an agent waits for and reads, over MCP. The two sides take turns, so that load on the machine hits both.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { rgPath } from '@vscode/ripgrep';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { checkout, git } from '../checkout.mjs';
import { staleAnswers } from '../freshness.mjs';
import { codelore } from './codelore.mjs';
import { connect, elapsed, median, run } from './programs.mjs';
import { labelledQueries } from './quality.mjs';

const FRESH_ROUNDS = 1000;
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
function queriesFor(name, root) {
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
    // Its daemon outlives the client by two seconds, and the next start must be a real one.
    await sleep(3000);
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
