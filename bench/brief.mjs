// The brief on six repositories: its size, whether it names the stack and the test command, and its time over start-up.
// node bench/brief.mjs --corpora DIR [--runs N]      Needs a build.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism, loadavg } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { checkout, git, scratchFolder } from './checkout.mjs';

/** Model-labelled. `source` is where the project itself gives the command, and is checked to hold `stated`. */
const EXPECTED = {
  hono: { stack: ['TypeScript', 'Bun', 'Vitest'], test: 'bun run test', source: 'docs/CONTRIBUTING.md' },
  // Its guide is on a web site. In the repository, only its tox settings say what runs the tests.
  flask: {
    stack: ['Python', 'Werkzeug', 'pytest'],
    test: 'uv run pytest',
    source: 'pyproject.toml',
    stated: '"pytest", "-v"',
  },
  gin: { stack: ['Go'], test: 'make test', source: '.github/workflows/gin.yml' },
  ripgrep: { stack: ['Rust', 'Cargo'], test: 'cargo test --all', source: 'README.md' },
  gson: { stack: ['Java', 'Maven', 'JUnit'], test: 'mvn clean verify', source: 'README.md' },
  vite: { stack: ['TypeScript', 'pnpm', 'Vitest'], test: 'pnpm test', source: 'CONTRIBUTING.md' },
};
const CLI = fileURLToPath(new URL('../dist/js/codelore.js', import.meta.url));
const { values } = parseArgs({ options: { corpora: { type: 'string' }, runs: { type: 'string', default: '15' } } });
if (!values.corpora) throw new Error(`Give --corpora, a folder with clones of ${Object.keys(EXPECTED).join(', ')}.`);

function timed(args, home) {
  const start = performance.now();
  const text = execFileSync(process.execPath, [CLI, ...args], {
    encoding: 'utf8',
    env: { ...process.env, CODELORE_HOME: home },
  });
  return { text, ms: performance.now() - start };
}

const median = (numbers) => Math.round(numbers.toSorted((a, b) => a - b)[numbers.length >> 1]);
const rows = {};
for (const [name, { stack, test, source, stated = test }] of Object.entries(EXPECTED)) {
  const root = checkout(values.corpora, name);
  if (!readFileSync(join(root, source), 'utf8').includes(stated))
    throw new Error(`${name}: ${source} does not say ${stated}.`);
  // Git rereads every file that is as new as its own index, which is so only just after a checkout.
  await new Promise((done) => setTimeout(done, 1100));
  git(root, 'status', '--short');
  const home = scratchFolder('home');
  const pairs = Array.from({ length: Number(values.runs) }, () => [
    timed(['--version'], home),
    timed(['-C', root, 'brief'], home),
  ]);
  const { text } = pairs[0][1];
  const named = /^Stack: (.*)/m.exec(text)?.[1].split(/, |\. Tools: | and /) ?? [];
  const row = {
    tokens: countTokens(text),
    stack: stack.every((part) => named.includes(part)),
    test: text.includes(`test \`${test}\``),
    'version ms': median(pairs.map(([version]) => version.ms)),
    'extra ms': median(pairs.map(([version, brief]) => brief.ms - version.ms)),
  };
  if (row.tokens > 500 || !row.stack || !row.test || row['extra ms'] > 200) process.exitCode = 1;
  rows[name] = row;
}
console.table(rows);
console.log(
  `Load average ${loadavg()[0].toFixed(1)} on ${availableParallelism()} cores. Times hold only on an idle machine.`,
);
