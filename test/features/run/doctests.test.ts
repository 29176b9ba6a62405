// Doctests count among the affected tests where the project runs them.
import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { ProjectFiles } from '../../../src/ecosystems/project-files.ts';
import { filesWithExamples } from '../../../src/ecosystems/test-commands.ts';
import { treeAt } from '../../../src/platform/workspace/commit-tree.ts';
import { openProject } from '../../../src/project/project.ts';
import { createRepo } from '../../support/repo.ts';

const SHOP = {
  'shop/__init__.py': '',
  'shop/tax.py': 'def tax(n):\n    return n * 2\n',
  'shop/till.py':
    'from shop.tax import tax\n\ndef total(n):\n    """\n    >>> total(1)\n    3\n    """\n    return n + tax(n)\n',
  'shop/other.py': '"""\n>>> 1\n2\n"""\n',
};
const DOCTESTS = '[pytest]\naddopts = --doctest-modules\n';

it.each([
  ['tox.ini', DOCTESTS, true],
  [
    'pyproject.toml',
    '[tool.pytest.ini_options]\r\naddopts = [\r\n  "--doctest-modules",\r\n]\r\ntestpaths = ["./shop/"]\r\n',
    true,
  ],
  ['pytest.ini', '[pytest]\naddopts = -q # --doctest-modules\n', false],
  ['pytest.ini', `${DOCTESTS}testpaths = tests\n`, false],
  ['pytest.ini', `${DOCTESTS}  --ignore=shop/till.py\n`, false],
])('reads from %s whether doctests run: %j', async (name, text, runs) => {
  const project = await openProject(createRepo({ ...SHOP, [name]: text }).root);
  const found = await filesWithExamples(project, new ProjectFiles(await treeAt(project)), [
    'shop/tax.py',
    'shop/till.py',
  ]);
  expect(found).toEqual(runs ? ['shop/till.py'] : []);
});

const hasPytest = spawnSync('python', ['-m', 'pytest', '--version']).status === 0;

it.runIf(hasPytest)('runs the doctests that a change reaches, with the real pytest', async () => {
  const repo = createRepo({ ...SHOP, 'pytest.ini': DOCTESTS });
  repo.write({ 'shop/tax.py': SHOP['shop/tax.py'].replace('2', '3') });
  const { runs } = await (await repo.open()).run({ tests: 'affected' });
  expect(runs).toMatchObject([{ line: 'python -m pytest shop/till.py', tests: { failed: 1, passed: 0 } }]);
});
