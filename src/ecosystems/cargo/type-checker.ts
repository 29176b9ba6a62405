// Runs `cargo check` on each workspace, including its tests and examples.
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
          // The project's own build folder is reused for speed. The baseline copy gets another, since Cargo would
          // confuse the two builds.
          cacheArguments: (folder, isBaseline) => (isBaseline ? [`--target-dir=${folder}`] : []),
          stopsAtPackage: true,
        },
      ],
    })),
  read: (line) => diagnosticIn(line, ERROR),
  outputs: /(?:^|\/)target$/,
};
