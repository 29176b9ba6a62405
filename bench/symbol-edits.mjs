// CPU time of 500 `symbol` changes in one 5,000-line file, as a ratio to the same changes made by `replace`.
// Usage: node bench/symbol-edits.mjs
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folder = mkdtempSync(join(tmpdir(), 'codelore-bench-'));
Object.assign(process.env, { CODELORE_HOME: join(folder, 'home'), CODELORE_OFFLINE: '1' });
const { open } = await import('../dist/js/index.js');

const numbers = Array.from({ length: 500 }, (_, at) => at);
const definition = (at, result) =>
  `export function f${at}(a: number): number {\n${'  a += 1;\n'.repeat(6)}  return a * ${result};\n}`;
const replace = (at) => ({ op: 'replace', path: 'a.ts', old: definition(at, 2), text: definition(at, 3) });
const symbol = (target, at) => ({ op: 'symbol', target, text: definition(at, 3) });
const WAYS = {
  'warm-up': replace,
  replace,
  'symbol, by path and name': (at) => symbol(`a.ts#f${at}`, at),
  'symbol, by name': (at) => symbol(`f${at}`, at),
  'symbol, by line': (at) => symbol(`a.ts:${at * 10 + 1}`, at),
};

const seconds = {};
for (const [way, changeOf] of Object.entries(WAYS)) {
  const root = join(folder, way);
  const fileWith = (result) => `${numbers.map((at) => definition(at, result)).join('\n\n')}\n// ${way}\n`;
  mkdirSync(root);
  writeFileSync(join(root, 'a.ts'), fileWith(2));
  const lore = await open(root);
  await lore.index({ vectors: false });
  const start = process.cpuUsage();
  await lore.edit({ changes: numbers.slice(0, way === 'warm-up' ? 20 : 500).map(changeOf) });
  const { user, system } = process.cpuUsage(start);
  await lore.close();
  if (way === 'warm-up') continue;
  if (readFileSync(join(root, 'a.ts'), 'utf8') !== fileWith(3)) throw new Error(`${way} gave another file.`);
  seconds[way] = (user + system) / 1e6;
  console.log(`${way}: ${seconds[way].toFixed(2)} CPU s, ${(seconds[way] / seconds.replace).toFixed(2)} times replace`);
}
rmSync(folder, { recursive: true });
