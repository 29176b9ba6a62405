// Which of a Python project's files a release raises.
import { expect, it } from 'vitest';
import { versionFiles, withVersion } from '../../../src/features/work/release/version-files.ts';
import { createRepo } from '../../support/repo.ts';
import { FIX, shopRepo } from './project.ts';

const VERSION = "__version__ = '1.2.3'\n";
const PROJECT = { 'pyproject.toml': '[project]\nname = "My-Shop"\ndynamic = ["version"]\n' };
const INIT = 'my_shop/__init__.py';

it.each([
  ['its own package, but no other', { ...PROJECT, [INIT]: VERSION, 'six/__init__.py': VERSION }, [INIT]],
  [
    'a file with a BOM and CRLF',
    { ...PROJECT, 'src/my_shop.py': '\ufeff__version__: str = "1.2.3"\r\n' },
    ['src/my_shop.py'],
  ],
  ['setup.cfg', { 'setup.cfg': '[metadata]\nname = my-shop\nversion = 1.2.3\n', [INIT]: VERSION }, ['setup.cfg', INIT]],
  ['setup.py', { 'setup.py': "setup(name='my-shop', version='1.2.3')\n", [INIT]: VERSION }, ['setup.py', INIT]],
  [
    'what setuptools reads',
    { 'setup.cfg': '[metadata]\nversion = attr: a.b.__version__\n', 'a/b.py': VERSION },
    ['a/b.py'],
  ],
  ['what Hatch reads', { 'pyproject.toml': '[tool.hatch.version]\npath = "a/b.py"\n', 'a/b.py': VERSION }, ['a/b.py']],
  [
    "no version other than the manifest's",
    { ...PROJECT, VERSION: '1.2.3', [INIT]: "__version__ = '7.0.0'\n" },
    ['VERSION'],
  ],
  ['no placeholder', { ...PROJECT, [INIT]: "__version__ = '0.0.0'\n" }, []],
  ['no expression', { ...PROJECT, [INIT]: "__version__ = '1.2.3' + suffix\n" }, []],
  ['no fallback', { ...PROJECT, [INIT]: `try:\n  __version__ = read()\nexcept OSError:\n  ${VERSION}` }, []],
  ['none that a tuple repeats', { ...PROJECT, [INIT]: `${VERSION}version_info = (1, 2, 3)\n` }, []],
  ['none that a test expects', { ...PROJECT, [INIT]: VERSION, 'test_a.py': 'assert __version__ == "1.2.3"\n' }, []],
])('raises %s', async (_, files, raised) => {
  const found = await versionFiles(createRepo(files).root, 'HEAD');
  expect(found.map((file) => [file.path, `${withVersion(file, '1.10.0')}`])).toEqual(
    raised.map((path) => [path, files[path].replace('1.2.3', '1.10.0')]),
  );
});

it('raises __version__ in two releases in a row, while the work branch keeps the old one', {
  timeout: 240_000,
}, async () => {
  const repo = shopRepo();
  const lore = await repo.open();
  repo.remove('package.json');
  for (const version of ['1.2.4', '1.2.5']) {
    repo.commit('Work', { ...FIX, ...PROJECT, [INIT]: VERSION, 'notes.txt': version });
    expect(await lore.release({})).toMatchObject({ outcome: 'released', tag: `v${version}` });
    expect(repo.git('show', `main:${INIT}`)).toBe(`__version__ = '${version}'`);
  }
});
