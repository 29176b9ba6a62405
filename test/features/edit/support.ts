// Compares whole folders by bytes and modes, and makes an edit in one line.
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createRepo } from '../../support/repo.ts';

/** Every path below the folder with its mode and content. `.git` is left out unless it is the folder itself, and so is the clone's id in it. */
export function stateOf(folder, prefix = '') {
  const entries = readdirSync(join(folder, prefix)).filter(
    (name) => prefix || (name !== '.git' && name !== 'codelore-id'),
  );
  return Object.fromEntries(
    entries.flatMap((name) => {
      const path = prefix + name;
      const stats = lstatSync(join(folder, path));
      const mode = stats.mode.toString(8);
      if (stats.isDirectory()) return [[path, mode], ...Object.entries(stateOf(folder, `${path}/`))];
      return [
        [
          path,
          `${mode} ${stats.isSymbolicLink() ? readlinkSync(join(folder, path)) : readFileSync(join(folder, path), 'latin1')}`,
        ],
      ];
    }),
  );
}

export const replace = (path, old, text, more) => ({ op: 'replace', path, old, text, ...more });
export const write = (path, text, more) => ({ op: 'write', path, text, ...more });
export const numberedLines = (amount) => Array.from({ length: amount }, (_, index) => `line ${index + 1}\n`).join('');
export const failure = (code, message = /./) => ({ code, message: expectMatch(message) });
const expectMatch = (pattern) => ({ asymmetricMatch: (text) => pattern.test(text), toString: () => String(pattern) });

/** The checkpoints of the test's only repository. */
export function storeFolder() {
  const repositories = join(process.env.CODELORE_HOME, 'data/repositories');
  return join(repositories, readdirSync(repositories)[0], 'checkpoints/main');
}

export async function project(files, options) {
  const repo = createRepo(files, options);
  const lore = await repo.open();
  return {
    ...repo,
    lore,
    edit: (...changes) => lore.edit({ changes }),
    session: (action, more) => lore.session({ action, ...more }),
    states: async (more) =>
      (await lore.session({ action: 'log', ...more })).checkpoints.map(({ state }) => state).reverse(),
    bytes: (path) => readFileSync(join(repo.root, path)),
    state: () => stateOf(repo.root),
  };
}
