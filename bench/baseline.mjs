// Compares the CPU time of this build with that of another, such as the last release, without vectors. The two work at
// the same time, so that load on the machine slows both alike. Linux only, and needs GNU time.
// node bench/baseline.mjs --corpora DIR --baseline FOLDER_OF_ANOTHER_BUILD [--only cold,launch,first,warm] [--runs 5] NAME...
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { checkout, git, scratchFolder } from './checkout.mjs';
import { connect, cpuMs, median, totalCpuMs } from './compare/programs.mjs';
import { queriesFor } from './compare/serving.mjs';

const { values: options, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    corpora: { type: 'string' },
    baseline: { type: 'string' },
    build: { type: 'string', default: join(import.meta.dirname, '..') },
    only: { type: 'string', default: 'cold,launch,first,warm' },
    runs: { type: 'string', default: '5' },
  },
});
if (!options.corpora || !options.baseline) throw new Error('Give --corpora DIR and --baseline FOLDER.');

const TRACES = 40;
/** A server hashes files that are younger than about two seconds again for each query. */
const SETTLE_MS = 2200;
/** A server's background work at its start ends within this time, and would otherwise count towards its answers. */
const WARM_UP_MS = 15_000;

/** For each build, a function that gives the program for a command line. Both start with an empty cache. */
const freshBuilds = () =>
  [options.build, options.baseline].map((build) => {
    const env = { PATH: process.env.PATH, CODELORE_HOME: scratchFolder('home'), CODELORE_OFFLINE: '1' };
    return (...args) => ({ command: process.execPath, args: [join(build, 'dist/js/codelore.js'), ...args], env });
  });

async function indexMs(program, root) {
  const { command, args, env } = program('-C', root, 'index', '--no-vectors');
  const { stderr } = await promisify(execFile)('time', ['-f', '%U %S', command, ...args], { env });
  const [user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return 1000 * (user + system);
}

/** From the launch until the tool list has come and `use` has ended. */
async function serverMs(program, root, use) {
  const server = await connect(program('serve', root));
  await use?.(server);
  const ms = totalCpuMs(server.pid);
  await server.close();
  return ms;
}

async function searchWholeIndex(server, query) {
  while ((await server.call('search', { query })).includes('Still indexing'));
}

/** `pairs` holds this build's time and the baseline's for each run. */
function report(name, measure, pairs) {
  const side = (index) => pairs.map((pair) => pair[index]);
  const mean = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;
  const figures = Object.entries({ median, mean }).map(([label, average]) => {
    const [ours, theirs] = [average(side(0)), average(side(1))];
    return `${label} ${ours.toFixed(1)} against ${theirs.toFixed(1)} ms, ${(ours / theirs).toFixed(2)}`;
  });
  console.log(`${name}, ${measure} (n=${pairs.length}): ${figures.join('; ')}`);
}

async function fromScratch(name, measure, work) {
  const pairs = [];
  while (pairs.length < Number(options.runs)) pairs.push(await Promise.all(freshBuilds().map(work)));
  report(name, measure, pairs);
}

/** Evenly spaced definitions of Python, JavaScript and Go, outside tests. */
function traceTargets(root) {
  const pattern = '^ *(export )?(def|class|function|func) [a-zA-Z]';
  const lines = git(root, 'grep', '-nE', pattern, '--', '*.py', '*.ts', '*.go', ':!*test*').split('\n');
  return Array.from(
    { length: TRACES },
    (_, index) => /^.*?:\d+/.exec(lines[Math.floor(((index + 0.5) * lines.length) / TRACES)])[0],
  );
}

async function warm(name, root) {
  const builds = freshBuilds();
  report(name, 'cold index', [await Promise.all(builds.map((program) => indexMs(program, root)))]);
  const servers = await Promise.all(builds.map((program) => connect(program('serve', root))));
  await sleep(WARM_UP_MS);
  const callMs = async (server, tool, input) => {
    const start = cpuMs(server.pid);
    await server.call(tool, input);
    return cpuMs(server.pid) - start;
  };
  const inputs = {
    search: queriesFor(name, root).map((query) => ({ query })),
    trace: traceTargets(root).map((target) => ({ target })),
  };
  for (const [tool, all] of Object.entries(inputs)) {
    for (const round of ['asked for the first time', 'asked again']) {
      const pairs = [];
      for (const input of all) pairs.push(await Promise.all(servers.map((server) => callMs(server, tool, input))));
      report(name, `warm ${tool}, ${round}`, pairs);
    }
  }
  await Promise.all(servers.map((server) => server.close()));
}

const MEASURES = {
  cold: (name, root) => fromScratch(name, 'cold index', (program) => indexMs(program, root)),
  launch: (name, root) => fromScratch(name, 'launch to tools/list', (program) => serverMs(program, root)),
  first: (name, root) =>
    fromScratch(name, "a server's first whole answer, with no index", (program) =>
      serverMs(program, root, (server) => searchWholeIndex(server, queriesFor(name, root)[0])),
    ),
  warm,
};

for (const name of names) {
  const root = checkout(options.corpora, name);
  await sleep(SETTLE_MS);
  for (const measure of options.only.split(',')) await MEASURES[measure](name, root);
}
