// Writes a file and asks about it at once, again and again, counting the answers that are out of date.
import { rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';

const ASK = ['auto', 'symbol', 'text', 'regex', 'read'];

/** All versions of a file have the same size and mtime, so neither gives a change away. */
export async function staleAnswers(lore, root, rounds) {
  const steps = fc.sample(fc.tuple(fc.integer({ min: 0, max: 3 }), fc.constantFrom(...ASK), fc.boolean()), {
    seed: 1,
    numRuns: rounds,
  });
  const current = new Map();
  const stale = [];
  const shows = async (mode, name, path) => {
    const found =
      mode === 'read'
        ? await lore.read({ targets: [name] }).then(
            ({ items }) => items,
            (error) => (error.code === 'not-found' ? [] : Promise.reject(error)),
          )
        : (await lore.search({ query: name, mode })).hits;
    // A loose match on the new name is fair; the old name as a hit's text or symbol is not.
    return found.some((hit) => hit.path === path && `${hit.ref} ${hit.text}`.includes(name));
  };
  for (const [round, [file, mode, replace]] of steps.entries()) {
    const [path, name] = [`probe${file}.ts`, `probe${String(round).padStart(6, '0')}`];
    if (replace) rmSync(join(root, path), { force: true });
    writeFileSync(join(root, path), `export function ${name}() {}\n`);
    utimesSync(join(root, path), 1e9, 1e9);
    if (!(await shows(mode, name, path))) stale.push(`round ${round}, ${mode}: ${name} is missing`);
    const old = current.get(path);
    if (old && (await shows(mode, old, path))) stale.push(`round ${round}, ${mode}: ${old} is still there`);
    current.set(path, name);
  }
  return stale;
}
