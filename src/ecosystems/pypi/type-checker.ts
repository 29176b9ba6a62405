// Checks types with pyright or mypy, whichever the project has settings for, or else has installed.
import { joinPath } from '../../languages/paths.ts';
import type { ProjectFiles } from '../project-files.ts';
import { type Check, type CheckerCommand, diagnosticIn, foldersWith, type TypeChecker } from '../type-checker.ts';

const PYRIGHT = /^\s+(?<path>\S.*?):(?<line>\d+):(?<column>\d+) - error: (?<message>.+?)(?: \((?<code>report\w+)\))?$/;
const MYPY =
  /^(?<path>\S.*?\.pyi?):(?<line>\d+)(?::(?<column>\d+))?(?::\d+:\d+)?: error: (?<message>.+?)(?: {2}\[(?<code>[\w-]+)\])?$/;
const PROJECT_FILE = /^(?:pyproject\.toml|setup\.(?:py|cfg)|\.?mypy\.ini|pyrightconfig\.json|manage\.py)$/;

async function checkIn(files: ProjectFiles, cwd: string): Promise<Check> {
  const names = ['pyproject.toml', 'setup.cfg', 'mypy.ini', '.mypy.ini'];
  const settings = (await Promise.all(names.map((name) => files.text(joinPath(cwd, name))))).join('\n');
  const mypySettings = settings.split(/^(?=\[)/m).find((section) => /^\[(?:tool\.)?mypy\]/.test(section));
  const namesFiles = /^\s*(?:files|packages|modules)\s*=/m.test(mypySettings ?? '');
  const mypy: CheckerCommand = {
    words: ['mypy', '--no-pretty', '--show-column-numbers', '--show-error-codes', ...(namesFiles ? [] : ['.'])],
    cacheArguments: (folder) => [`--cache-dir=${folder}`],
  };
  const pyright = { words: ['pyright'] };
  const usesPyright = files.has(cwd, 'pyrightconfig.json') || /^\[tool\.pyright\b/m.test(settings);
  return { cwd, commands: usesPyright && !mypySettings ? [pyright, mypy] : [mypy, pyright] };
}

export const typeChecker: TypeChecker = {
  files: /\.pyi?$/,
  checks(files) {
    const folders = foldersWith(files, PROJECT_FILE);
    return Promise.all((folders.length > 0 ? folders : ['']).map((cwd) => checkIn(files, cwd)));
  },
  read(line) {
    const found = diagnosticIn(line, PYRIGHT) ?? diagnosticIn(line, MYPY);
    return found?.code === 'syntax' ? { ...found, hides: 'all' } : found;
  },
  outputs: /(?:^|\/)(?:\.mypy_cache|__pycache__)$/,
};
