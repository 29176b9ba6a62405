// Runs selected tests with `go test`.
import { anyName, areNamed, declaredCommand, distinct, type RunnerSyntax, type TestRules } from '../test-suite.ts';
import { goMod } from './manifest.ts';

const GO_TEST: RunnerSyntax = {
  start: /(?:^| )go test$/,
  valueOptions:
    /^--?(?:tags|run|skip|timeout|count|p|parallel|cpu|mod|ldflags|gcflags|cover(?:profile|mode|pkg)|bench|shuffle)$/,
  unwanted: /^--?(?:run|cover|bench|short|json)/,
};

export const tests: TestRules = {
  files: /\.go$/,
  packagesStandAlone: true,
  async suiteOf({ path, text, files, statedIn }) {
    const cwd = files.folderWith(path, goMod.file) ?? '';
    // A file with a build tag is compiled only if that tag is passed. Platform tags are left to the machine.
    const tag =
      /^\/\/go:build (?!(?:linux|darwin|windows|unix|\w+bsd|js|wasm|cgo|race|ignore|amd64|arm64|386)$)(\w+)$/m.exec(
        text,
      )?.[1];
    const stated = declaredCommand(await statedIn(cwd), GO_TEST);
    const own = stated.filter((words) => !tag || words.some((word) => word.includes(tag)));
    const starts = [...own, ['go', 'test', ...(tag ? [`-tags=${tag}`] : [])]];
    return {
      runner: 'go',
      cwd,
      // A method of a suite runs under the name of the function that starts the suite.
      canSelect: ({ name }) => !text.includes(`) ${name}(`),
      commands(tests) {
        const packages = distinct(tests.map((test) => `./${test.path}`.replace(/\/[^/]*$/, '')));
        const names = areNamed(tests) ? [`-run=^${anyName(tests)}$`] : [];
        return starts.map((start) => [...start, ...names, ...(tests.length > 0 ? packages : ['./...'])]);
      },
    };
  },
};
