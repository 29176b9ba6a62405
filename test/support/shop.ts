// A small project that the tests of search and reading ask about, and ways to look at their answers.

export const RETRY = `import { sleep } from './sleep.ts';

export const MAX_ATTEMPTS = 5;

/** Runs a task again after a failure, waiting longer each time. */
export async function withRetry(task) {
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    try {
      return await task();
    } catch {
      await sleep(2 ** attempt);
    }
  }
  throw new Error('Gave up after too many attempts');
}
`;

export const SHOP = {
  'src/retry.ts': RETRY,
  'src/sleep.ts': 'export function sleep(ms) {\n  return new Promise((done) => setTimeout(done, ms));\n}\n',
  'src/cache.ts': 'export class Cache {\n  size = 0;\n\n  flush() {\n    this.size = 0;\n  }\n}\n',
  'src/auth.py':
    'def userAuth(name, digest):\n    """Checks the password of someone who signs in."""\n    return verify(name, digest)\n',
  'src/image.go':
    'package shop\n\n// Shrink scales a photo down to a thumbnail.\nfunc Shrink(width int) int {\n\treturn width / 4\n}\n',
  'test/retry.test.ts': "it('gives up', () => withRetry(fail));\n",
  'docs/deploy.md': '# Deploy\n\nThe staging cluster is rebuilt every night.\n',
  'package.json': '{\n  "name": "shop",\n  "dependencies": {\n    "left-pad": "1.3.0"\n  }\n}\n',
};

export const placesOf = ({ hits }) => hits.map(({ path, startLine }) => `${path}:${startLine}`);
export const pathsOf = ({ hits }) => hits.map(({ path }) => path);
export const codesOf = ({ gaps }) => gaps.map(({ code }) => code);

/** Every file that search can see. */
export async function filesOf(lore, revision) {
  return pathsOf(await lore.search({ query: '**', mode: 'file', limit: 10_000, revision })).sort();
}

/** Enough distinct source that it is parsed in workers and not in place. */
export function manyFiles(count = 120, functions = 30) {
  const source = (file) =>
    Array.from(
      { length: functions },
      (_, n) => `export function step${file}x${n}(input) {\n  return input + ${n};\n}\n`,
    );
  return Object.fromEntries(Array.from({ length: count }, (_, file) => [`src/m${file}.ts`, source(file).join('')]));
}
