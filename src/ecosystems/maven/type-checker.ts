// Compiles the sources and the tests with Maven, from the top of the build.
import { diagnosticIn, foldersWith, outermost, type TypeChecker } from '../type-checker.ts';
import { pomXml } from './manifest.ts';
import { JVM_SOURCE } from './tests.ts';

const JAVA = /^\[ERROR\] (?<path>\S.*?):\[(?<line>\d+),(?<column>\d+)\] (?<message>.+)/;
const KOTLIN = /^\[ERROR\] (?<path>\S.*?\.kt):(?: \()?(?<line>\d+)(?:, |:)(?<column>\d+)\)?:? (?<message>.+)/;

export const typeChecker: TypeChecker = {
  files: JVM_SOURCE,
  checks: (files) =>
    outermost(foldersWith(files, pomXml.file)).map((cwd) => ({
      cwd,
      commands: [...(files.has(cwd, 'mvnw') ? ['./mvnw'] : []), 'mvn'].map((program) => ({
        words: [program, '--batch-mode', '--quiet', '--fail-at-end', 'test-compile'],
        stopsAtPackage: true,
      })),
    })),
  read: (line) => diagnosticIn(line, JAVA) ?? diagnosticIn(line, KOTLIN),
  outputs: /(?:^|\/)target$/,
};
