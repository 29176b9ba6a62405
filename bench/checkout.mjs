// Scratch checkouts at pinned commits. The repositories that the user names are only read.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';

/** For each labelled repository, its GitHub name and the commit that the labels describe. */
export const PINNED = JSON.parse(readFileSync(new URL('labels/corpora.json', import.meta.url), 'utf8'));

let scratch;

/** A new empty folder, deleted when the process ends. */
export function scratchFolder(name = 'work') {
  if (!scratch) {
    scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'codelore-bench-')));
    process.once('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
  }
  return mkdtempSync(join(scratch, `${name}-`));
}

export function git(folder, ...args) {
  return execFileSync('git', args, { cwd: folder, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1e9 }).trim();
}

/** Makes the checkout hold that commit. A file whose blob the clone lacks is left out, with a warning. */
export function moveTo(root, commit) {
  git(root, 'update-ref', '--no-deref', 'HEAD', commit);
  const succeeds = (...args) => spawnSync('git', args, { cwd: root, stdio: 'ignore' }).status === 0;
  if (succeeds('read-tree', '--reset', '-u', 'HEAD')) return;
  git(root, 'read-tree', 'HEAD');
  if (!succeeds('checkout-index', '--all', '--force')) console.error(`${basename(root)}: the clone lacks some files.`);
  git(root, 'clean', '-fdq');
}

/**
 * Checks out `<corpora>/<name>`, a clone or a bare repository, and gives the new root. It has the commit's
 * history and no refs, so later commits, which may hold the answers, are out of reach.
 */
export function checkout(corpora, name, commit = PINNED[name]?.commit ?? 'HEAD') {
  const source = resolve(corpora, name);
  if (!existsSync(source)) {
    const how = PINNED[name] ? ` Run: git clone https://github.com/${PINNED[name].github} ${source}` : '';
    throw new Error(`${source} does not exist.${how}`);
  }
  const root = join(scratchFolder(), basename(source));
  git(source, 'clone', '--quiet', '--shared', '--no-checkout', '.', root);
  moveTo(root, git(source, 'rev-parse', '--verify', `${commit}^{commit}`));
  for (const refs of ['packed-refs', 'refs/heads', 'refs/remotes', 'refs/tags']) {
    rmSync(join(root, '.git', refs), { recursive: true, force: true });
  }
  return root;
}
