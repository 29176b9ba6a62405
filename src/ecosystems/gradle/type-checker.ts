// Compiles the sources and the tests with Gradle, from the top of the build.
import { JVM_SOURCE } from '../maven/tests.ts';
import { diagnosticIn, foldersWith, isWithin, outermost, type TypeChecker } from '../type-checker.ts';

const JAVA = /^\s*(?<path>\S.*?\.java):(?<line>\d+): error: (?<message>.+)/;
const KOTLIN = /^e: (?<path>\S.*?\.kts?):(?: \()?(?<line>\d+)(?:, |:)(?<column>\d+)\)?:? (?<message>.+)/;

export const typeChecker: TypeChecker = {
  files: JVM_SOURCE,
  checks: (files) =>
    outermost(foldersWith(files, /^(?:build|settings)\.gradle(?:\.kts)?$/)).map((cwd) => {
      const isAndroid = files.named(/^AndroidManifest\.xml$/).some((path) => isWithin(cwd, path));
      const task = isAndroid ? 'compileDebugUnitTestSources' : 'testClasses';
      return {
        cwd,
        commands: [...(files.has(cwd, 'gradlew') ? ['./gradlew'] : []), 'gradle'].map((program) => ({
          words: [program, '--quiet', '--console=plain', '--continue', task],
          stopsAtPackage: true,
        })),
      };
    }),
  read: (line) => diagnosticIn(line, JAVA) ?? diagnosticIn(line, KOTLIN),
  outputs: /(?:^|\/)(?:build|\.gradle|\.kotlin)$/,
};
