// Runs selected test classes with Gradle, from the root of the build.
import { folderOf } from '../../platform/workspace/paths.ts';
import { uses } from '../manifest.ts';
import { JVM_SOURCE } from '../maven/tests.ts';
import { pathFrom } from '../project-files.ts';
import { classesOf, type TestRules } from '../test-suite.ts';
import { gradleBuild } from './manifest.ts';

export const tests: TestRules = {
  files: JVM_SOURCE,
  async suiteOf({ path, files }) {
    const [script] = files.above(path, /^(?:build|settings)\.gradle(?:\.kts)?$/);
    if (!script) return undefined;
    const part = folderOf(script);
    const cwd = folderOf(files.above(path, /^settings\.gradle(?:\.kts)?$/).at(-1) ?? script);
    const manifest = await files.parse(script, gradleBuild.read);
    const isAndroid =
      files.has(part, 'src/main/AndroidManifest.xml') ||
      ['application', 'library'].some((kind) => uses(manifest, `com.android.${kind}`));
    // By convention, an extra test source set has a task named after its folder. Android's `test` task takes no filter.
    const sourceSet = /^src\/(?!android|common)(\w+Test)\//.exec(pathFrom(part, path))?.[1];
    const task = sourceSet ?? (isAndroid ? 'testDebugUnitTest' : 'test');
    const module = pathFrom(cwd, part);
    return {
      runner: 'gradle',
      cwd,
      part,
      commands(tests) {
        // Without a colon the task would run in every subproject, and fail in those that lack these classes.
        const target = module ? [`--project-dir=./${module}`, task] : [`:${task}`];
        // Whole classes are selected, with their nested classes, since a parameterized test does not run under its
        // method's name.
        const selected =
          tests.length > 0 ? [...target, ...classesOf(tests).map((name) => `--tests=*${name}*`)] : [task];
        return [...(files.has(cwd, 'gradlew') ? ['./gradlew'] : []), 'gradle'].map((program) => [program, ...selected]);
      },
    };
  },
};
