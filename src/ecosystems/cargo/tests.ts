// Runs selected tests with `cargo test`, in the folder of their package.
import { areNamed, declaredCommand, namesOf, type RunnerSyntax, type TestRules } from '../test-suite.ts';
import { cargoToml } from './manifest.ts';

const CARGO_TEST: RunnerSyntax = {
  start: /(?:^| )cargo test$/,
  valueOptions: /^-[Fpj]$|^--(?:features|package|exclude|test|bin|target|profile|jobs|manifest-path)$/,
  // Other options choose packages or targets. Here the working folder and the test names do that.
  unwanted: /^(?!-F|--(?:features|all-features|no-default-features|release|locked|offline|frozen|profile)\b)/,
};

export const tests: TestRules = {
  files: /\.rs$/,
  inSource: true,
  async suiteOf({ path, files, statedIn }) {
    const cwd = files.folderWith(path, cargoToml.file) ?? '';
    const starts = [...declaredCommand(await statedIn(cwd), CARGO_TEST), ['cargo', 'test']];
    return {
      runner: 'cargo',
      cwd,
      commands(tests) {
        const isPlain = areNamed(tests) && namesOf(tests).every((name) => /^\w+$/.test(name));
        const selected = tests.length === 0 ? ['--workspace'] : isPlain ? ['--', ...namesOf(tests)] : [];
        return starts.map((start) => [...start, '--no-fail-fast', ...selected]);
      },
    };
  },
};
