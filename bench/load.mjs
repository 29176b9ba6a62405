// Many clients send mixed requests to `serve --http` while files change. Counts errors and stale answers, follows the
// server's memory, and then times searches beside a slow `why` and a slow Cypher query.
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Command } from 'commander';
import { checkout, git } from './checkout.mjs';
import { codelore } from './compare/codelore.mjs';
import { elapsed, median, run } from './compare/programs.mjs';
import { serveHttp } from './http-server.mjs';

const command = new Command('node bench/load.mjs')
  .argument('[name]', 'The repository', 'hono')
  .requiredOption('--corpora <folder>', 'Holds a clone of each repository under its short name')
  .option('--clients <n>', 'Clients at once', Number, 32)
  .option('--requests <n>', 'Requests in all', Number, 20_000)
  .option('--model <folder>', 'A copy of the embedding model (default: rank by words alone)')
  .parse();
const { corpora, clients, requests, model } = command.opts();

const STAGES = 10;
/** Loaded into the server, it reports the memory that survives a collection, and the CPU time so far. */
const PROBE = `process.on('message', () => { gc(); process.send({ ...process.memoryUsage(), ...process.cpuUsage() }); })`;
const SLOW_CYPHER = 'MATCH (a:Function), (b:Function), (c:Function) WHERE a.name = b.path OR b.name = c.path RETURN a';

const root = checkout(corpora, command.processedArgs[0]);
const tool = codelore({ vectors: Boolean(model), model });
run(tool.program(root, 'index'));
const server = await serveHttp(tool, root, [], ['--expose-gc', '--import', `data:text/javascript,${PROBE}`]);
const headers = { authorization: `Bearer ${server.token}` };

async function rest(name, input, accept = 'text/plain') {
  const options = { headers: { ...headers, accept, 'content-type': 'application/json' }, body: JSON.stringify(input) };
  const response = await fetch(`${server.url}/api/${name}`, { method: 'POST', ...options });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

const connected = [];
/** A third each: REST, and MCP in either era. */
async function caller(number) {
  if (number % 3 === 0) return rest;
  const mode = number % 3 === 1 ? 'legacy' : { pin: '2026-07-28' };
  const client = new Client({ name: 'load', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { requestInit: { headers } }));
  connected.push(client);
  return async (name, input) => {
    const { content, isError } = await client.callTool({ name, arguments: input }, { timeout: 600_000 });
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  };
}

const ask = async (query) => JSON.parse(await rest('search', query, 'application/json')).hits;
const symbols = await ask({ query: 'e', mode: 'symbol', kind: 'function', limit: 200 });
if (symbols.length === 0) throw new Error('Found no function to ask about.');
const placeOf = (turn) => {
  const { path, startLine, text } = symbols[turn % symbols.length];
  return {
    path,
    target: `${path}:${startLine}`,
    words:
      text
        .match(/[A-Za-z]{4,}/g)
        ?.slice(0, 4)
        .join(' ') ?? 'request',
  };
};
const search = ({ words }) => ['search', { query: words }];
const MIX = [
  ...Array(6).fill(search),
  ...Array(3).fill(({ target }) => ['read', { targets: [target] }]),
  ...Array(3).fill(({ target }) => ['trace', { target }]),
  ({ words }) => ['search', { query: words.split(' ')[0], mode: 'text' }],
  ({ path }) => ['read', { targets: [path], outline: true }],
  ({ target }) => ['impact', { targets: [target] }],
  ({ target }) => ['why', { target }],
  () => ['brief', {}],
];

/** Each client rewrites a file of its own, at the same size, and at once asks what only the new text can answer. */
function change(number, turn) {
  const name = `caller${String(turn).padStart(8, '0')}`;
  const path = `load/client${number}.ts`;
  writeFileSync(
    join(root, path),
    `export function probe${number}() {}\nexport function ${name}() { probe${number}(); }\n`,
  );
  const questions = [
    ['read', { targets: [path] }],
    ['trace', { target: `${path}#probe${number}` }],
    ['search', { query: `probe${number}`, path }],
    ['search', { query: `probe${number}();`, mode: 'text', path }],
  ];
  return [...questions[Math.floor(turn / 10) % questions.length], name];
}

mkdirSync(join(root, 'load'));
const callers = await Promise.all(Array.from({ length: clients }, (_, number) => caller(number)));
const seen = { sent: 0, changes: 0, stale: 0, errors: 0, times: [] };
async function work(call, number, until) {
  while (seen.sent < until) {
    const turn = seen.sent++;
    const [name, input, expected] = turn % 10 === 9 ? change(number, turn) : MIX[turn % MIX.length](placeOf(turn));
    try {
      const { ms, value } = await elapsed(() => call(name, input));
      seen.times.push(ms);
      if (expected) seen.changes++;
      if (expected && !value.includes(expected) && seen.stale++ < 3) console.log(`stale: no ${expected} in\n${value}`);
    } catch (error) {
      if (seen.errors++ < 3) console.log(`error: ${name} ${JSON.stringify(input)}: ${error.message}`);
    }
  }
}

const memory = [];
const { ms } = await elapsed(async () => {
  for (let stage = 1; stage <= STAGES; stage++) {
    await Promise.all(callers.map((call, number) => work(call, number, (requests * stage) / STAGES)));
    server.child.send('memory');
    memory.push((await once(server.child, 'message'))[0]);
  }
});
const summary = (times) => {
  const sorted = times.toSorted((a, b) => a - b);
  const [p99, most] = [sorted[Math.floor(sorted.length * 0.99)], sorted.at(-1)];
  return `median ${median(times).toFixed(0)} ms, p99 ${p99.toFixed(0)} ms, most ${most.toFixed(0)} ms`;
};
console.log(`${seen.sent} requests from ${clients} clients in ${(ms / 1000).toFixed(0)} s: ${summary(seen.times)}`);
console.log(`${seen.errors} errors; ${seen.stale} stale of ${seen.changes} answers asked for straight after a change`);
console.log(
  `${((memory.at(-1).user + memory.at(-1).system) / 1000 / seen.sent).toFixed(1)} ms of the server's CPU a request`,
);
for (const kind of ['heapUsed', 'rss'])
  console.log(`${kind} after each tenth, MB: ${memory.map((usage) => (usage[kind] / 1e6).toFixed(0)).join(' ')}`);

async function searchesDuring(label, slow) {
  let isOver = false;
  const timed = elapsed(slow).finally(() => {
    isOver = true;
  });
  const times = [];
  while (!isOver) times.push((await elapsed(() => rest(...search(placeOf(times.length))))).ms);
  console.log(`${times.length} searches ${label} (${((await timed).ms / 1000).toFixed(1)} s): ${summary(times)}`);
}
const changes = (path) => Number(git(root, 'rev-list', '--count', 'HEAD', '--', path));
const [[busiest]] = [...new Set(symbols.map(({ path }) => path))]
  .slice(0, 20)
  .map((path) => [path, changes(path)])
  .sort((a, b) => b[1] - a[1]);
await searchesDuring('alone', () => sleep(3000));
await searchesDuring(`beside why ${busiest}`, () => rest('why', { target: busiest, question: 'why was this changed' }));
await searchesDuring('beside Cypher', () =>
  rest('analyze', { report: 'cypher', query: SLOW_CYPHER, timeout: 5 }).catch(({ message }) => console.log(message)),
);

await Promise.all(connected.map((client) => client.close()));
await server.stop();
if (seen.errors + seen.stale > 0) process.exitCode = 1;
