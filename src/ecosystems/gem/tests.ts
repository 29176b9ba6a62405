// Runs selected tests with RSpec, Rails or Minitest.
import { folderOf } from '../../platform/workspace/paths.ts';
import {
  anyName,
  areNamed,
  declaredCommand,
  locationsOf,
  pathsOf,
  type RunnerSyntax,
  type TestRules,
} from '../test-suite.ts';

const RSPEC: RunnerSyntax = {
  start: /(?:^|[ /])rspec$/,
  valueOptions: /^-[rIfotPe]$|^--(?:require|format|out|tag|pattern|exclude-pattern|order|seed|example)$/,
  unwanted: /^-[Pe]$|^--(?:pattern|example)/,
};

export const tests: TestRules = {
  files: /(?:_spec|_test|(?:^|\/)(?:test|spec)_(?!helper)\w+)\.rb$/,
  async suiteOf({ path, text, files, statedIn }) {
    const bundled = files.folderWith(path, /^Gemfile$/);
    const cwd = bundled ?? files.folderWith(path, /^(?:Rakefile|\.rspec)$|\.gemspec$/) ?? '';
    const exec = bundled === undefined ? [] : ['bundle', 'exec'];
    if (path.endsWith('_spec.rb') && !/\bminitest\b/.test(text)) {
      const starts = [...declaredCommand(await statedIn(cwd), RSPEC), [...exec, 'rspec']];
      return { runner: 'rspec', cwd, commands: (tests) => starts.map((start) => [...start, ...locationsOf(tests)]) };
    }
    if (files.has(cwd, 'bin/rails'))
      return { runner: 'rails', cwd, commands: (tests) => [['bin/rails', 'test', ...locationsOf(tests)]] };
    const loadPath = ['-Ilib', /(?:^|\/)spec$/.test(folderOf(path)) ? '-Ispec' : '-Itest'];
    return {
      runner: 'minitest',
      cwd,
      // `ruby` runs only one file, so each file gets its own command.
      part: path,
      canSelect: ({ name = '' }) => text.includes(`def ${name}`),
      commands(tests) {
        if (tests.length === 0) return files.has(cwd, 'Rakefile') ? [[...exec, 'rake', 'test']] : [];
        const names = areNamed(tests) ? [`--name=/^${anyName(tests)}$/`] : [];
        // Rake's Minitest task loads `minitest/autorun`, so the test files may not require it themselves.
        const autorun = /\bTest::Unit\b/.test(text) ? [] : ['-rminitest/autorun'];
        return [[...exec, 'ruby', ...loadPath, ...autorun, ...pathsOf(tests), ...names]];
      },
    };
  },
};
