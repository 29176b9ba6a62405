// Checks each workspace, with its tests and examples, with cargo check.
import { diagnosticIn, foldersWith, outermost, type TypeChecker } from '../type-checker.ts';
import { cargoToml } from './manifest.ts';

const ERROR = /^(?<path>\S.*?):(?<line>\d+):(?<column>\d+): error(?:\[(?<code>E\d+)\])?: (?<message>.+)/;

export const typeChecker: TypeChecker = {
  files: /\.rs$/,
  checks: (files) =>
    outermost(foldersWith(files, cargoToml.file)).map((cwd) => ({
      cwd,
      commands: [
        {
          words: ['cargo', 'check', '--workspace', '--all-targets', '--keep-going', '--message-format=short'],
          // The project's own build folder is warm. Cargo would take a copy's files there for the project's.
          cacheArguments: (folder, isBaseline) => (isBaseline ? [`--target-dir=${folder}`] : []),
          stopsAtPackage: true,
        },
      ],
    })),
  read: (line) => diagnosticIn(line, ERROR),
  outputs: /(?:^|\/)target$/,
};
