// Python's programs that `run` may start, and its formatters.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Formatter, parseFile, type Surroundings } from '../disk.ts';
import { each, type ProgramRule } from '../program-rule.ts';
import { pyproject } from './manifest.ts';

export const ENVIRONMENTS = ['.venv', 'venv'];

export const toolFolders = ENVIRONMENTS.flatMap((name) => [`${name}/bin`, `${name}/Scripts`]);

/** Returns the `bin` or `Scripts` folder of the nearest virtual environment, if there is one. */
export function pathEntries(folders: readonly string[]): string[] {
  const found = folders
    .flatMap((folder) => ENVIRONMENTS.map((name) => join(folder, name)))
    .find((folder) => existsSync(join(folder, 'pyvenv.cfg')));
  return found ? [join(found, process.platform === 'win32' ? 'Scripts' : 'bin')] : [];
}

const versioned = (name: string): ProgramRule => ({
  alsoNamed: new RegExp(`^${name}3(?:\\.\\d+)?$`),
  fallbackName: `${name}3`,
  local: true,
});

export const programs: Record<string, ProgramRule> = {
  python: {
    ...versioned('python'),
    interpreter: {
      launchedFiles: /\.py$/,
      inlineCode: /^-[A-Za-z]*?(?<![WXm].*)c/,
      comesBeforeValue: /^-\w*[WX]$|^--[^=]*$/,
      modules: {
        option: /^-[BEIOPSbdqsuv]*m(.*)$/s,
        allowed: 'unittest doctest venv build compileall py_compile flask django',
        ownPaths: (module) => /^\w+(?=\.|$)/.exec(module)?.flatMap((top) => [top, `${top}.py`, `src/${top}`]) ?? [],
      },
    },
  },
  pip: { ...versioned('pip'), subcommands: 'install uninstall list show freeze check', options: '-q --quiet' },
  ...each('pytest ruff black isort flake8 pylint mypy pyright tox nox sphinx-build alembic', { local: true }),
  coverage: {
    subcommands: 'report html xml json lcov annotate combine erase',
    launches: 'run',
    launchesWith: 'python',
    local: true,
  },
  ...each('uv poetry pdm pipenv', {
    subcommands: 'install sync lock add remove update build check show list tree export venv pip init',
    launches: 'run',
    options:
      '-q --quiet --frozen --locked --offline --no-sync --all-extras --all-groups --all-packages --dev --no-dev --isolated --no-project --active --extra= --group= --package= --with= --with-requirements=',
  }),
};

export const settableVariables =
  /^(?:DJANGO_SETTINGS_MODULE|FLASK_(?:ENV|APP|DEBUG|CONFIG)|PYTHON(?:PATH|HASHSEED|DEVMODE|UTF8))=/;

/** A formatter in the project's environment counts as chosen. One on PATH counts only if the project configures it. */
export function formatter({ file, folder, find, onPath }: Surroundings): Formatter | undefined {
  if (!/\.pyi?$/i.test(file)) return undefined;
  const tools = find('pyproject.toml').flatMap((path) => parseFile(path, pyproject.read)?.tools ?? []);
  const installed = (name: string, isConfigured: boolean, ...args: string[]): Formatter | undefined => {
    const [own] = find(...toolFolders.flatMap((bin) => [`${bin}/${name}`, `${bin}/${name}.exe`]));
    const program = own ?? (isConfigured ? onPath(name) : undefined);
    return program ? { name, command: [program, ...args, `--stdin-filename=${file}`, '-'], cwd: folder } : undefined;
  };
  const usesRuff = tools.includes('ruff') || find('ruff.toml', '.ruff.toml').length > 0;
  const black = installed('black', tools.includes('black'), '--quiet');
  return (
    (tools.includes('black') && black) ||
    (installed('ruff', usesRuff, 'format', '--force-exclude', '--no-cache') ?? black)
  );
}
