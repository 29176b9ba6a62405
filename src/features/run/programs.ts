// The programs that `run` starts, and which of their uses it refuses. Lists are words with spaces between them.

export interface Rule {
  /** If set, the first word that is no option must be one of these, or of `launches`. */
  subcommands?: string;
  /** Subcommands that start the program named next, which must be allowed too. */
  launches?: string;
  /** Options that may stand before the subcommand or the launched program. One that ends in `=` takes a value. */
  options?: string;
  /** Any other subcommand is a script of package.json, or an installed tool. */
  scripts?: true;
  /** Matches an argument that would run text as a command or as code. */
  refused?: RegExp;
  /** It runs a file, which must lie in the project. Matches an option that gives it code instead. */
  inline?: RegExp;
  /** It hands its arguments on to a shell. */
  shell?: true;
  /** The project's own copy comes before the one on PATH. */
  local?: true;
}

const PACKAGES = 'install i ci add remove rm uninstall update up upgrade dedupe prune rebuild init pack';
const QUERIES = 'list ls outdated audit why explain view info help';
const SCRIPTS = 'run run-script test t start';
const NODE_INLINE = /^(?:-[ep]+$|--(?:eval|print)\b)|(?:^|=)data:/;
const SCRIPT_SHELL = /^--?(?:c$|cal|script-?sh|shell|node-options|config\.)/i;

const packageManager = (options: string, more: Rule = {}): Rule => ({
  subcommands: `${PACKAGES} ${QUERIES} ${SCRIPTS}`,
  launches: 'exec',
  options: `--silent -s ${options}`,
  refused: SCRIPT_SHELL,
  shell: true,
  ...more,
});

const environmentManager: Rule = {
  subcommands: 'install sync lock add remove update build check show list tree export venv pip init',
  launches: 'run',
  options:
    '-q --quiet --frozen --locked --offline --no-sync --all-extras --all-groups --dev --extra= --group= --package=',
};

const each = (names: string, rule: Rule): [string, Rule][] => names.split(' ').map((name) => [name, rule]);

export const RULES: ReadonlyMap<string, Rule> = new Map([
  ['node', { inline: NODE_INLINE }],
  ['tsx', { inline: NODE_INLINE, local: true }],
  ['npm', packageManager('--workspace= -w= --workspaces --if-present')],
  ['pnpm', packageManager('--filter= -F= --recursive -r --workspace-root -w', { scripts: true })],
  ['yarn', packageManager('', { scripts: true })],
  ['bun', packageManager('--filter= --bun', { scripts: true, launches: 'x', refused: NODE_INLINE })],
  [
    'deno',
    { subcommands: 'test check lint fmt task run bench info install', refused: /^(?:data:|--eval)/, shell: true },
  ],
  ...each('vitest jest mocha ava playwright cypress tsc vue-tsc eslint oxlint prettier biome stylelint', {
    local: true,
  }),
  ...each('vite next nuxt astro webpack rollup esbuild tsup tsdown knip', { local: true }),
  ...each('turbo ng', { local: true, shell: true }),

  ['python', { inline: /^-[A-Za-z]*?(?<![WXm].*)c/, local: true }],
  ...each('pytest ruff black isort flake8 pylint mypy pyright tox nox sphinx-build', { local: true }),
  ['pip', { subcommands: 'install uninstall list show freeze check', options: '-q --quiet', local: true }],
  ...each('uv poetry pdm', environmentManager),

  [
    'go',
    {
      subcommands: 'build test vet run fmt generate mod get list doc version work',
      refused: /(?:^|[= ])--?(?:exec|toolexec|vettool|extld)(?:[= ]|$)/,
    },
  ],
  ...each('gofmt golangci-lint staticcheck rustfmt rustc', {}),
  [
    'cargo',
    {
      subcommands:
        'build b check c test t nextest bench run r clippy fmt doc tree metadata add remove update fetch clean',
      options: '-q --quiet --locked --offline --frozen',
      refused: /^(?:--config|-Z)/,
    },
  ],

  ...each('make just', {
    refused: /^-[A-Za-z]*[Ec]$|^-E|^--(?:ev|command|shell|set)|^[^-].*=.*[\s$]|^\.?SHELL/,
    shell: true,
  }),
  ['cmake', { refused: /^-[EP]/ }],
  ...each('ctest javac', {}),
  ...each('mvn gradle ./mvnw ./gradlew', { refused: /^(?:deploy|publish|release:|exec:)|:(?:deploy|publish|exec)/ }),
  ['dotnet', { subcommands: 'build test run restore format clean list add remove' }],
  ['swift', { subcommands: 'build test run' }],
  ['ruby', { inline: /^-[A-Za-z]*?(?<![IrCE].*)e/ }],
  ['bundle', { subcommands: 'install update add list check outdated', launches: 'exec' }],
  ...each('rspec rubocop', {}),
  ['rake', { refused: /^(?:-[A-Za-z]*[eEp]|--ex)/, shell: true }],
  ['php', { inline: /^(?:-[A-Za-z]*[rBRE]|--(?:run|process))/ }],
  ['composer', { subcommands: 'install update require remove show validate run run-script test', shell: true }],
  ...each('phpunit phpstan', { local: true }),
]);

/** Beside the allowed programs and the project's own modules. */
export const PYTHON_MODULES = 'unittest doctest venv build compileall py_compile flask django';

/** `python3.12`, `pip3` and `vendor/bin/phpunit` follow the rule of the plain name. */
export function plainName(program: string): string {
  return program
    .replace(/^(?:\.\/)?(?:node_modules\/\.bin|vendor\/bin|\.?venv\/(?:bin|Scripts))\/(?=\w)/, '')
    .replace(/\.(?:exe|cmd|bat)$/i, '')
    .replace(/^(python|pip)3(?:\.\d+)?$/, '$1');
}
