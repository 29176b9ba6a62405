// Where a Python project states its version outside pyproject.toml: setup.cfg, setup.py and its package's `__version__`.
import type { OtherVersionFiles, VersionSpot } from '../versions.ts';

const MODULES = ['__init__', '_version', '__version__', '__about__', 'version'];
const NAME = /(?:^[ \t]*|\bsetup\()name[ \t]*=[ \t]*["']?([\w.-]+)/m;
/** setuptools and Hatch can read the version from a module. */
const ATTRIBUTE = /\battr[ \t]*[:=][ \t]*["']?(\w+(?:\.\w+)*)\.__version__/;
const PATH = /^\[tool\.hatch\.version\]\s*path[ \t]*=[ \t]*["']((?:[\w-]+\/)*\w+\.py)/m;
/** A tuple of numbers repeats the version, and would be left behind. */
const TUPLE = /^\w*version\w*[^=\n]*=[ \t]*\w*\(\s*\d/im;

function paths(manifests: readonly string[]): string[] {
  const stated = (pattern: RegExp): string[] => manifests.flatMap((source) => pattern.exec(source)?.[1] ?? []);
  const modules = [
    ...stated(ATTRIBUTE).map((name) => name.replaceAll('.', '/')),
    ...stated(NAME).map((name) => name.toLowerCase().replace(/[-.]/g, '_')),
  ];
  const files = modules.flatMap((module) => [`${module}.py`, ...MODULES.map((name) => `${module}/${name}.py`)]);
  return ['setup.cfg', 'setup.py', ...stated(PATH), ...files.flatMap((path) => [path, `src/${path}`])];
}

/** Returns a pattern whose match ends where the version starts. */
function assignmentIn(path: string): RegExp {
  if (path === 'setup.cfg') return /^version[ \t]*=[ \t]*/gm;
  if (path === 'setup.py') return /(?:^[ \t]*|[(,][ \t]*)version[ \t]*=[ \t]*["']?/gm;
  return /^(?:\xef\xbb\xbf)?[ \t]*__version__[ \t]*(?::[^=\n]+)?=[ \t]*["']?/gm;
}

function find(source: string, path: string): VersionSpot[] {
  const [assignment, ...others] = source.matchAll(assignmentIn(path));
  if (!assignment || others.length > 0 || TUPLE.test(source)) return [];
  const start = assignment.index + assignment[0].length;
  const version = /^\d+\.\d+\.\d+[\w.+-]*(?=["']?[ \t]*(?:[,)#\r\n]|$))/.exec(source.slice(start))?.[0];
  // 0.0.0 is a placeholder that the build fills in.
  return version && version !== '0.0.0' ? [{ start, version }] : [];
}

export const otherVersionFiles: OtherVersionFiles = {
  manifests: ['pyproject.toml', 'setup.cfg', 'setup.py'],
  paths,
  find,
};
