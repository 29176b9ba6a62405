// Runs selected test classes with Maven, from the root of the build.
import { folderOf } from '../../platform/workspace/paths.ts';
import { pathFrom } from '../project-files.ts';
import { classesOf, declaredCommand, type RunnerSyntax, type TestRules } from '../test-suite.ts';
import { pomXml } from './manifest.ts';

export const JVM_SOURCE = /\.(?:java|kt|groovy|scala)$/;

const MAVEN: RunnerSyntax = {
  start: /(?:^|[ /])mvnw?$/,
  valueOptions: /^-(?:[PsfT]|pl|-projects|-settings|-file|-activate-profiles)$/,
  // Every word that is not an option is a goal.
  selector: /^/,
  unwanted: /^-(?:pl|-projects|Dtest=|q$|-quiet)/,
};

export const tests: TestRules = {
  files: JVM_SOURCE,
  async suiteOf({ path, files, statedIn }) {
    const folders = files.above(path, pomXml.file).map(folderOf);
    const [part, cwd] = [folders[0], folders.at(-1)];
    if (part === undefined || cwd === undefined) return undefined;
    const starts = [
      ...declaredCommand(await statedIn(cwd), MAVEN),
      ...(files.has(cwd, 'mvnw') ? [['./mvnw']] : []),
      ['mvn'],
    ];
    const module = pathFrom(cwd, part);
    const inModule = module
      ? [`--projects=./${module}`, '--also-make', '-Dsurefire.failIfNoSpecifiedTests=false', '-DfailIfNoTests=false']
      : [];
    return {
      runner: 'maven',
      cwd,
      part,
      commands(tests) {
        // Whole classes are selected, with their nested classes, since a parameterized test does not run under its
        // method's name.
        const classes = classesOf(tests).flatMap((name) => [name, `${name}$*`]);
        const selected = tests.length > 0 ? [...inModule, `-Dtest=${classes.join(',')}`] : [];
        return starts.map((start) => [...start, 'test', ...selected]);
      },
    };
  },
};
