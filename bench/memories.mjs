// What 5,000 memories add to a one-shot `read` and to the first search in memory, as a ratio to the cost with 100.
//   node bench/memories.mjs MODEL_FOLDER
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { scratchFolder } from './checkout.mjs';

const CLI = resolve(import.meta.dirname, '../dist/js/codelore.js');
const WORDS = 'cache order retry payment queue token user session write flush index build deploy lock route'.split(' ');
const FILES = 300;
const scratch = scratchFolder('memories');

function write(path, text) {
  mkdirSync(dirname(join(scratch, path)), { recursive: true });
  writeFileSync(join(scratch, path), text);
}

/** Every other memory is tied to a function. */
function createProject(memories) {
  let seed = 1;
  const word = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return WORDS[seed % WORDS.length];
  };
  for (let file = 0; file < FILES; file++) write(`${memories}/src/f${file}.ts`, `export function work${file}() {}\n`);
  for (let index = 0; index < memories; index++) {
    const file = index % FILES;
    const print = `31371eb520cc 23 12345t708b118rdi function return total${file} amount${file} item${file}`;
    const about = index % 2 ? `about: [{ref: src/f${file}.ts#work${file}, print: ${print}}]\n` : '';
    const text = `Note ${index}: ${Array.from({ length: 25 }, word).join(' ')}.`;
    const fields = `version: 1\ncategory: mistake\ntags: [${word()}]\n${about}updated: 2024-03-01T00:00:00.000Z`;
    write(`${memories}/.codelore/memory/m${index}.md`, `---\n${fields}\n---\n\n${text}\n`);
  }
  write(`home-${memories}/config/config.json`, JSON.stringify({ embeddings: { folder: resolve(process.argv[2]) } }));
}

function cpuSeconds(memories, ...args) {
  const env = { ...process.env, CODELORE_HOME: join(scratch, `home-${memories}`), CODELORE_OFFLINE: '1' };
  const words = [process.execPath, CLI, '-C', join(scratch, `${memories}`), ...args];
  // The second line of `times` has the user and system time of the shell's children.
  const times = execFileSync('sh', ['-c', '"$@" > /dev/null && times', 'sh', ...words], { env }).toString();
  return [...times.split('\n')[1].matchAll(/(\d+)m([\d.]+)s/g)].reduce((sum, [, m, s]) => sum + m * 60 + Number(s), 0);
}

const SIZES = [100, 5000];
for (const memories of SIZES) createProject(memories);
// The two sizes take turns, so that a change in the machine's load affects both alike.
const rounds = Array.from({ length: 11 }, () => SIZES.map((memories) => cpuSeconds(memories, 'read', 'src/f1.ts')));
const [few, many] = SIZES.map((memories, index) => ({
  read: rounds.map((round) => round[index]).sort((a, b) => a - b)[5],
  'first search': cpuSeconds(memories, 'search', 'payment retry lock', '--in', 'memory'),
}));
for (const name of Object.keys(few))
  console.log(
    `${name}: ${few[name].toFixed(2)} and ${many[name].toFixed(2)} CPU s, ${(many[name] / few[name]).toFixed(2)} times`,
  );
