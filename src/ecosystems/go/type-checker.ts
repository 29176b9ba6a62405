// Compiles each module with its tests, and runs go vet.
import { diagnosticIn, foldersWith, type TypeChecker } from '../type-checker.ts';
import { goMod } from './manifest.ts';

const ERROR = /^(?:vet: )?(?<path>\S.*?\.go):(?<line>\d+):(?<column>\d+): (?<message>.+)/;

/**
 * `go vet` reports only the first type error of a package. This command reports all, and neither links nor runs
 * anything.
 */
const COMPILE = ['go', 'list', '-export', '-test', '-gcflags=-e', './...'];

export const typeChecker: TypeChecker = {
  files: /\.go$/,
  checks: (files) =>
    foldersWith(files, goMod.file).flatMap((cwd) => [
      { cwd, commands: [{ words: COMPILE, stopsAtPackage: true }] },
      { cwd, commands: [{ words: ['go', 'vet', './...'] }] },
    ]),
  read: (line) => diagnosticIn(line, ERROR),
};
