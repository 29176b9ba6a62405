// Renames that change only letter case, on a file system that ignores it. Few Linux machines can mount one, so the
// file functions are wrapped to find each name in any case, as such a system does.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { failure, project, write } from './support.ts';

/** With `reportsSpelling`, a real path has the stored spelling, as on macOS and Windows. On Linux it has the given one. */
function ignoreCase(root, reportsSpelling) {
  const real = { ...fs };
  const { native } = fs.realpathSync;
  const stored = (path) => {
    if (typeof path !== 'string' || !path.startsWith(`${root}/`)) return path;
    const folder = stored(dirname(path));
    const names = real.existsSync(folder) && real.statSync(folder).isDirectory() ? real.readdirSync(folder) : [];
    return join(folder, names.find((name) => name.toLowerCase() === basename(path).toLowerCase()) ?? basename(path));
  };
  const wrapped = ['lstat', 'stat', 'exists', 'open', 'readFile', 'readdir', 'mkdir', 'rmdir', 'unlink', 'chmod'].map(
    (name) => `${name}Sync`,
  );
  for (const name of wrapped) fs[name] = (path, ...rest) => real[name](stored(path), ...rest);
  fs.renameSync = (from, to) => real.renameSync(stored(from), stored(to));
  fs.realpathSync.native = (path) => {
    const found = native(stored(path));
    return reportsSpelling || stored(path) === path ? found : path;
  };
  syncBuiltinESMExports();
  onTestFinished(() => {
    for (const name of [...wrapped, 'renameSync']) fs[name] = real[name];
    fs.realpathSync.native = native;
    syncBuiltinESMExports();
  });
}

it.runIf(process.platform !== 'win32').each([true, false])(
  'renames and undoes (real paths are respelled: %s)',
  async (reportsSpelling) => {
    const { root, edit, session, state } = await project(
      { 'readme.txt': 'r\n', 'Docs/a.txt': 'a\n', 'b.txt': 'b\n' },
      { git: false },
    );
    const start = state();
    ignoreCase(root, reportsSpelling);
    await edit({ op: 'move', path: 'readme.txt', to: 'README.txt' }, { op: 'move', path: 'Docs', to: 'docs' });
    expect(state()).toEqual({
      'README.txt': start['readme.txt'],
      docs: start.Docs,
      'docs/a.txt': start['Docs/a.txt'],
      'b.txt': start['b.txt'],
    });
    await session('undo');
    expect(state()).toEqual(start);
    await expect(edit({ op: 'move', path: 'b.txt', to: 'README.txt' })).rejects.toMatchObject(
      failure('conflict', /exists/),
    );
    await expect(edit(write('new.txt', '1'), write('NEW.txt', '2'))).rejects.toMatchObject({ code: 'conflict' });
    expect(state()).toEqual(start);
  },
);
