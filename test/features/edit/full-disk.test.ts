// Edits, undos and session actions on a disk that fills up: each succeeds, or leaves the files as they were and says so.
import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { tempFolder } from '../../support/repo.ts';

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'tmpfs', tempFolder()]).status === 0;

it.runIf(canMount).each(['files', 'data', 'files and data'])(
  'keeps every file whole when the disk of the %s fills',
  (onDisk) => {
    const script = ['-rm', process.execPath, 'test/features/edit/fixtures/filling-disk.mjs', tempFolder(), onDisk];
    const { stdout, stderr } = spawnSync('unshare', script, { encoding: 'utf8' });
    expect(stderr).toBe('');
    const { runs, readOnly, uncommitted } = JSON.parse(stdout);
    const failed = runs.filter(({ error }) => error);
    expect(failed.length).toBeGreaterThan(10);
    expect(
      failed.filter(({ error, isUnchanged }) => !isUnchanged || !/^LoreError .*(space|disk is full)/is.test(error)),
    ).toEqual([]);
    expect(runs.filter(({ readError }) => readError)).toEqual([]);
    expect(runs.filter(({ error }) => !error).map(({ command, holds }) => `${command}: ${holds}`)).toEqual([
      'start: start',
      'edit: edited',
      'undo: start',
      'redo: edited',
      'switch: start',
      'merge: edited',
      'discard: start',
      'undo of the discard: edited',
      'commit: edited',
      'delete: edited',
    ]);
    expect([readOnly, uncommitted]).toEqual([
      { editError: expect.stringMatching(/^LoreError/), isUnchanged: true },
      '',
    ]);
  },
);
