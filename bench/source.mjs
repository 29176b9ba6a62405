// Loads parts of src/ that the library does not export.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'tsdown';

export const CALL = { via: 'library', signal: new AbortController().signal, maxWaitMs: Infinity, progress() {} };

export const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Gives the exports of all these modules in one object. They are built into dist/, where they find their assets. */
export async function loadSource(...modules) {
  const outDir = inProject('dist/source');
  process.once('exit', () => rmSync(outDir, { recursive: true }));
  const entry = Object.fromEntries(modules.map((path, index) => [index, inProject(`src/${path}.ts`)]));
  const alias = { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' };
  const deps = { onlyBundle: false };
  await build({ config: false, entry, outDir, alias, deps, dts: false, fixedExtension: false, logLevel: 'error' });
  return Object.assign({}, ...(await Promise.all(modules.map((_, index) => import(`../dist/source/${index}.js`)))));
}
