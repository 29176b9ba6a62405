// The commands of a Python project, which run in the environment of its package manager.
import { type BuildFile, type BuildFolder, FLAGS, type Offer, offer } from '../build-file.ts';
import { usesFamily } from '../manifest.ts';
import { at } from '../parse.ts';

const LOCK_FILES = { 'uv.lock': 'uv', 'poetry.lock': 'poetry', 'pdm.lock': 'pdm', Pipfile: 'pipenv' };

export function managerOf({ inherits, manifests }: Pick<BuildFolder, 'inherits' | 'manifests'>): string | undefined {
  const locked = Object.entries(LOCK_FILES).find(([lock]) => inherits(lock))?.[1];
  return locked ?? (manifests.some(({ tools }) => tools?.includes('poetry')) ? 'poetry' : undefined);
}

/**
 * Without a package manager the project is not installed, so `python -m` is used to put its folder on the import path.
 */
export const pytestCommand = (manager: string | undefined): string =>
  manager ? `${manager} run pytest` : 'python -m pytest';

export const usesPytest = ({ has, manifests }: Pick<BuildFolder, 'has' | 'manifests'>): boolean =>
  manifests.some((manifest) => usesFamily(manifest, 'pytest')) ||
  ['pytest.ini', 'conftest.py', 'tests/conftest.py'].some(has);

export const buildFile: BuildFile = {
  name: /^(?:pyproject\.toml|(?:setup|manage)\.py|Pipfile|pytest\.ini|[\w-]*requirements[\w.-]*\.txt)$/,
  offers(folder) {
    const { has, manifests } = folder;
    const manager = managerOf(folder);
    const run = manager ? `${manager} run ` : '';
    const uses = (tool: string): boolean => manifests.some((manifest) => usesFamily(manifest, tool));
    const states = (...keys: string[]): boolean => manifests.some(({ document }) => at(document, ...keys));
    const spelled = '(?:(?:uv|poetry|pdm|pipenv|hatch) run )?(?:python3? -m )?';
    const pytest = usesPytest(folder) && offer(pytestCommand(manager), `${spelled}pytest${FLAGS}(?: tests/?)?`);
    const django = (command: string): Offer | false => has('manage.py') && offer(`${run}python manage.py ${command}`);
    return {
      build: states('build-system') && offer(manager && manager !== 'pipenv' ? `${manager} build` : 'python -m build'),
      test: pytest || django('test') || ((uses('tox') || has('tox.ini')) && offer(`${run}tox`)),
      lint: uses('ruff') ? offer(`${run}ruff check`) : uses('flake8') && offer(`${run}flake8`),
      typecheck: uses('mypy')
        ? offer(`${run}mypy${states('tool', 'mypy', 'files') ? '' : ' .'}`)
        : uses('pyright') && offer(`${run}pyright`),
      dev: django('runserver'),
    };
  },
};
