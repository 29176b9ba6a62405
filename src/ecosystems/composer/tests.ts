// Runs selected tests with PHPUnit or Pest.
import { folderOf } from '../../platform/workspace/paths.ts';
import { uses } from '../manifest.ts';
import {
  anyName,
  areNamed,
  classesOf,
  declaredCommand,
  pathsOf,
  type RunnerSyntax,
  type TestRules,
} from '../test-suite.ts';
import { composerJson } from './manifest.ts';

const PHPUNIT: RunnerSyntax = {
  start: /(?:^|[ /])phpunit$/,
  valueOptions:
    /^-[cd]$|^--(?:configuration|bootstrap|testsuite|filter|group|exclude-group|coverage-(?!text)\w+|log-\w+)$/,
  unwanted: /^--(?:coverage|filter|testsuite)/,
};

export const tests: TestRules = {
  files: /\.php$/,
  async suiteOf({ path, files, statedIn }) {
    const [manifestPath = ''] = files.above(path, composerJson.file);
    const cwd = folderOf(manifestPath);
    const manifest = await files.parse(manifestPath, composerJson.read);
    if (uses(manifest, 'pestphp/pest'))
      return { runner: 'pest', cwd, commands: (tests) => [['vendor/bin/pest', ...pathsOf(tests)]] };
    const [stated = ['phpunit']] = declaredCommand(await statedIn(cwd), PHPUNIT);
    // Composer puts vendor/bin on PATH for its scripts.
    const own = stated.map((word) => (word === 'phpunit' ? 'vendor/bin/phpunit' : word));
    const starts = [own, stated, ['phpunit']];
    return {
      runner: 'phpunit',
      cwd,
      commands(tests) {
        // Before version 10 PHPUnit takes only one path, so several files are selected by their common folder and a
        // filter.
        const [first = '', ...others] = pathsOf(tests);
        let common = first;
        while (common && !others.every((other) => other.startsWith(`${common}/`))) common = folderOf(common);
        const hasConfig = files.inFolder(cwd, /^phpunit\.(?:xml|dist\.xml|xml\.dist)$/).length > 0;
        const filter = areNamed(tests)
          ? `::${anyName(tests)}\\b`
          : others.length > 0 && `\\b(${classesOf(tests).join('|')})::`;
        const selected = [...(filter ? [`--filter=/${filter}/`] : []), ...(common ? [common] : hasConfig ? [] : ['.'])];
        return starts.map((start) => [...start, ...selected]);
      },
    };
  },
};
