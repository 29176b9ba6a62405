// Finds the source of a Python module from outside the project, in a virtual environment or in the interpreter's
// library.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Module } from '../../languages/language.ts';
import { namesIn, readText, type Surroundings } from '../disk.ts';
import { ENVIRONMENTS } from './programs.ts';

/** The installations that the programs in a folder belong to. pyenv's shims stand for any of its versions. */
function installationsOf(programs: string): string[] {
  const versions = join(programs, '../versions');
  if (basename(programs) === 'shims') return namesIn(versions).map((version) => join(versions, version));
  return [dirname(programs), programs];
}

function searchPath({ find, onPath }: Surroundings): string[] {
  const environments = [...find(...ENVIRONMENTS), process.env.VIRTUAL_ENV, process.env.CONDA_PREFIX].flatMap(
    (folder) => folder || [],
  );
  const homes = environments.flatMap(
    (folder) => /^home *= *(.*\S)/m.exec(readText(join(folder, 'pyvenv.cfg')) ?? '')?.[1] ?? [],
  );
  const program = onPath('python3') ?? onPath('python');
  const programs = [...homes, ...(program ? [program, realpathSync(program)].map(dirname) : [])];
  return [...new Set([...environments, ...programs.flatMap(installationsOf)])]
    .flatMap((prefix) => [
      join(prefix, 'Lib'),
      ...namesIn(join(prefix, 'lib')).flatMap((name) => (name.startsWith('python3') ? join(prefix, 'lib', name) : [])),
    ])
    .flatMap((folder) => [join(folder, 'site-packages'), join(folder, 'dist-packages'), folder]);
}

export function installed(specifier: string, around: Surroundings, from: string): Module | undefined {
  const [, dots = '', name] = /^(\.*)([\w.]*)$/.exec(specifier) ?? [];
  if (name === undefined) return undefined;
  const roots = dots ? [join(dirname(from), '../'.repeat(dots.length - 1))] : searchPath(around);
  const file = roots
    .map((root) => join(root, ...name.split('.')))
    .flatMap((path) => [join(path, '__init__.py'), `${path}.py`, join(path, '__init__.pyi'), `${path}.pyi`])
    .find(existsSync);
  return file ? { files: [file], below: (inner) => `${specifier}${name && '.'}${inner}` } : undefined;
}
