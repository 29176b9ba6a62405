// The library is a guest in its user's process.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { CLI, createRepo, tempFolder, writeFiles } from '../../support/repo.ts';

// Threads do not inherit a patched module, so each worker's script is loaded behind the spy too.
const SPY = `const [v8, threads, fs] = ['v8', 'worker_threads', 'fs'].map(require);
const set = v8.setFlagsFromString;
v8.setFlagsFromString = (flags) => { fs.appendFileSync(process.env.FLAG_LOG, flags + '\\n'); set(flags); };
threads.Worker = class extends threads.Worker {
  constructor(file, options) { super(file, { ...options, execArgv: ['--require', __filename] }); }
};
require('module').syncBuiltinESMExports();`;

const ruby = (n) => `def step${n}\n  # ${'padding '.repeat(40)}\n  step${n + 1}()\nend\n`;

function runSpied(args) {
  const folder = tempFolder();
  writeFiles(folder, { 'spy.cjs': SPY, flags: '' });
  const env = { ...process.env, FLAG_LOG: join(folder, 'flags'), CODELORE_HOME: folder };
  const output = execFileSync(process.execPath, ['--require', join(folder, 'spy.cjs'), ...args], {
    env,
    encoding: 'utf8',
  });
  return { output, flags: readFileSync(env.FLAG_LOG, 'utf8') };
}

test('it changes no V8 flag, where the command does, and gives the same answers', () => {
  // Enough for worker threads, and then an edit that is parsed in place.
  const { root } = createRepo(Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`s${n}.rb`, ruby(n)])));
  const script = `import { open } from '${pathToFileURL(resolve('dist/js/index.js'))}';
    const lore = await open(process.argv[1]);
    const { edges } = await lore.trace({ target: 'step7' });
    const edit = await lore.edit({ changes: [{ op: 'write', path: 'new.rb', text: 'def broken(\\n' }] }).catch(String);
    console.log(JSON.stringify({ edges, edit }));
    await lore.close();`;
  const library = runSpied(['--input-type=module', '-e', script, root]);
  const command = runSpied([CLI, '-C', root, 'trace', 'step7', '--json']);
  expect(library.flags).toBe('');
  expect(command.flags).toContain('--no-wasm-tier-up');
  const { edges, edit } = JSON.parse(library.output);
  expect(edges).toHaveLength(1);
  expect(edges).toEqual(JSON.parse(command.output).edges);
  expect(JSON.stringify(edit)).toContain('new.rb:1');
});

test('a deep syntax tree stays in the child process', async () => {
  const branches = Array.from({ length: 300 }, (_, n) => `if (n == ${n}) { /* case ${n} */ return ${n}; }`);
  const lore = await createRepo({ 'a.cc': `int pick(int n) {\n${branches.reverse().join('\nelse ')}\n}\n` }).open();
  expect((await lore.search({ query: 'pick', mode: 'symbol' })).hits.map(({ ref }) => ref)).toEqual(['a.cc#pick']);
});
