// JavaScript's programs that `run` may start.
import { each, type ProgramRule } from '../program-rule.ts';
import { optionsOf, readCall } from './scripts.ts';

const PACKAGES = 'install i ci add remove rm uninstall update up upgrade dedupe prune rebuild init pack';
const QUERIES = 'list ls outdated audit why explain view info help';
const SCRIPTS = 'run run-script test t start';
const INLINE_CODE = /^(?:-[ep]+$|--(?:eval|print)\b)|(?:^|=)data:/;
/** These options choose the shell of a script, or give it a line to run. `-C` only names a folder. */
const SCRIPT_SHELL = /^--?c$|^--?(?:cal|script-?[sS]h|shell|node-?[oO]ptions|config\.)/;
const NODE = { inlineCode: INLINE_CODE, subcommand: 'inspect', launchedFiles: /\.[cm]?[jt]sx?$/ };

const packageManager = (name: string, more: ProgramRule = {}): ProgramRule => ({
  subcommands: `${PACKAGES} ${QUERIES} ${SCRIPTS}`,
  launches: 'exec',
  options: optionsOf(name),
  refused: SCRIPT_SHELL,
  forwardsArguments: true,
  shell: true,
  withoutShell: 'install i add',
  scripts: (args, place) => readCall(name, args, place),
  ...more,
});

export const programs: Record<string, ProgramRule> = {
  node: { interpreter: NODE },
  tsx: { interpreter: NODE, local: true },
  npm: packageManager('npm'),
  pnpm: packageManager('pnpm'),
  yarn: packageManager('yarn'),
  bun: packageManager('bun', { launches: 'x', refused: INLINE_CODE }),
  ...each('npx bunx', { startsTool: true, options: '--no-install --no --yes -y --offline' }),
  ...each('vitest jest mocha ava playwright cypress tsc vue-tsc svelte-check eslint oxlint prettier biome stylelint', {
    local: true,
  }),
  ...each(
    'vite next nuxt nuxi astro svelte-kit vue-cli-service react-scripts webpack rollup esbuild tsup tsdown knip',
    { local: true },
  ),
  ...each('turbo ng', { local: true, shell: true }),
  prisma: { subcommands: 'generate validate format migrate db version', local: true },
  'drizzle-kit': { subcommands: 'generate check migrate push pull', local: true },
};

/** NODE_OPTIONS may hold only options that neither load code nor open a port. */
export const settableVariables =
  /^(?:NODE_(?:ENV|NO_WARNINGS)=|BABEL_ENV=|TS_NODE_(?:PROJECT|TRANSPILE_ONLY|FILES)=|NODE_OPTIONS=(?: ?--(?:experimental-(?!loader)[\w-]+|no-[\w-]+|enable-source-maps|trace-\w+|openssl-legacy-provider|(?:max[-_]old[-_]space[-_]size|disable-warning)=\w+)(?![\w-]))*$)/;
