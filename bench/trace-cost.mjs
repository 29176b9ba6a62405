// The cost of a warm `trace` over MCP, in the server's CPU time and in tokens, beside that of one `rg -nw` for the name.
// It traces 60 evenly spaced Python definitions three times. The first round also loads each file's links. Linux only.
// node bench/trace-cost.mjs --corpora DIR [--repository sympy] [--baseline FOLDER_OF_ANOTHER_BUILD]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { rgPath } from '@vscode/ripgrep';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { checkout, git, scratchFolder } from './checkout.mjs';
import { connect, cost, cpuMs, median, run } from './compare/programs.mjs';

const { values: options } = parseArgs({
  options: {
    corpora: { type: 'string' },
    repository: { type: 'string', default: 'sympy' },
    baseline: { type: 'string' },
  },
});
if (!options.corpora) throw new Error('Give --corpora DIR, a folder with a clone of the repository.');

const SAMPLE = 60;
const root = checkout(options.corpora, options.repository);
const definitions = git(
  root,
  'grep',
  '-nE',
  '^ *(def|class) [a-zA-Z]',
  '--',
  `${options.repository}/*.py`,
  ':!*/tests/*',
).split('\n');
const sample = Array.from({ length: SAMPLE }, (_, index) => {
  const [, target, name] = /^(.*?:\d+): *\w+ (\w+)/.exec(
    definitions[Math.floor(((index + 0.5) * definitions.length) / SAMPLE)],
  );
  return { target, name };
});

const summary = (numbers) =>
  `median ${median(numbers).toFixed(0)}, mean ${(numbers.reduce((a, b) => a + b) / numbers.length).toFixed(0)}, most ${Math.max(...numbers).toFixed(0)}`;

async function measure(label, build) {
  const env = { PATH: process.env.PATH, CODELORE_HOME: scratchFolder('home'), CODELORE_OFFLINE: '1' };
  const program = (...args) => ({
    command: process.execPath,
    args: [join(build, 'dist/js/codelore.js'), ...args],
    env,
  });
  run(program('-C', root, 'index'));
  const server = await connect(program('serve', root));
  for (const round of [1, 2, 3]) {
    const [times, tokens] = [[], []];
    for (const { target } of sample) {
      const start = cpuMs(server.pid);
      const answer = await server.call('trace', { target });
      times.push(cpuMs(server.pid) - start);
      tokens.push(encode(answer).length);
    }
    console.log(`${label}, round ${round}: CPU ms ${summary(times)}; tokens ${summary(tokens)}`);
  }
  await server.close();
}

await measure('this build', join(import.meta.dirname, '..'));
if (options.baseline) await measure('baseline', options.baseline);
const searches = sample.map(({ name }) => cost({ command: rgPath, args: ['-nw', name, '.'], cwd: root }).cpu * 1000);
console.log(`rg: CPU ms ${summary(searches)}`);
