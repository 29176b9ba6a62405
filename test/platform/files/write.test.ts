// The durable write. Running out of room is tested through the commands, in operations/full-disk.test.ts.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { writeFileDurably } from '../../../src/platform/files/write.ts';
import { tempFolder } from '../../support/repo.ts';

vi.mock('node:fs', { spy: true });

it.skipIf(process.platform === 'win32')('keeps the mode, and writes through links, also to a missing file', () => {
  const folder = tempFolder();
  const [file, link] = [join(folder, 'real'), join(folder, 'link')];
  fs.symlinkSync('real', link);
  writeFileDurably(link, 'one');
  fs.chmodSync(file, 0o751);
  writeFileDurably(link, 'two');
  expect([fs.readFileSync(file, 'utf8'), fs.statSync(file).mode & 0o777, fs.readlinkSync(link)]).toEqual([
    'two',
    0o751,
    'real',
  ]);
  writeFileDurably(link, 'three', { replaceLink: true });
  expect([fs.readFileSync(file, 'utf8'), fs.lstatSync(link).isFile()]).toEqual(['two', true]);
  expect(() => writeFileDurably(folder, '')).toThrow('not a regular file');
});

it('on Windows, repeats a rename that fails while the file is open, and then gives up cleanly', () => {
  const folder = tempFolder();
  const file = join(folder, 'file');
  const real = Object.getOwnPropertyDescriptor(process, 'platform');
  Object.defineProperty(process, 'platform', { value: 'win32' });
  onTestFinished(() => {
    Object.defineProperty(process, 'platform', real);
    vi.mocked(fs.renameSync).mockReset();
  });
  const inUse = () => {
    throw Object.assign(new Error('in use'), { code: 'EPERM' });
  };
  vi.mocked(fs.renameSync).mockImplementationOnce(inUse).mockImplementationOnce(inUse);
  writeFileDurably(file, 'one');
  vi.mocked(fs.renameSync).mockImplementation(inUse);
  expect(() => writeFileDurably(file, 'two')).toThrow('was left as it was: in use');
  expect([fs.readdirSync(folder), fs.readFileSync(file, 'utf8')]).toEqual([['file'], 'one']);
});
