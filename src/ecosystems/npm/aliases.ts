// Import aliases that bundlers, test runners and frameworks set.
import { posix } from 'node:path';
import type { Locate } from '../../languages/language.ts';
import { foldersAbove, joinPath } from '../../languages/paths.ts';
import { fileName, folderOf } from '../../platform/workspace/paths.ts';
import { type ManifestContent, uses } from '../manifest.ts';
import { at, listOf, strings, table, text } from '../parse.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { Setting } from './config-values.ts';
import { targetsOf } from './path-patterns.ts';

/** A key as in tsconfig's `paths`, and its target. The key `*` makes a folder a root for all imports. */
type Alias = [key: string, target: string];

const TOOLS =
  'vite|vitest|webpack|rspack|rsbuild|rollup|vue|svelte|nuxt|astro|next|babel|jest|craco|quasar|electron.vite';
const CONFIG_FILE = new RegExp(
  String.raw`^(?:(?:${TOOLS})(?:\.[\w-]+)*\.conf(?:ig)?(?:\.[\w-]+)*|webpack[\w.-]*|config-overrides|gatsby-node)\.(?:[cm]?[jt]s|json)$|^\.babelrc(?:\.c?js|\.json)?$`,
);
const SETTING_NAMES =
  'alias|resolveAlias|_moduleAliases|moduleNameMapper|modulePaths|modules|root|rootDir|srcDir|files';
/** Most configuration files mention none of these words, which saves loading the parser. */
const MENTIONS_ALIASES =
  /[aA]lias|moduleNameMapper|modulePaths|module-resolver|srcDir|\blib:|resolve\b[^;]{0,200}\bmodules\b/;

/** A path that starts from a known folder is written `<file>/path` or `<package>/path`. */
async function readSettings(source: string): Promise<Setting[]> {
  if (!MENTIONS_ALIASES.test(source)) return [];
  const { settingsIn, FILE_FOLDER, PACKAGE_FOLDER } = await import('./config-values.ts');
  const marked = (_key: string, value: unknown): unknown => {
    if (typeof value !== 'string' || !/^\/(?:file|package)\/_/.test(value)) return value;
    const [mark, folder] = value.startsWith('/file') ? ['<file>', FILE_FOLDER] : ['<package>', PACKAGE_FOLDER];
    return `${mark}/${posix.relative(folder, value)}`;
  };
  return JSON.parse(JSON.stringify(settingsIn(source, new RegExp(`^(?:${SETTING_NAMES})$`)), marked)) as Setting[];
}

/** A key matches itself and every path below it. In webpack, a key that ends in `$` matches only itself. */
function byPrefix(key: string, target: string): Alias[] {
  if (key.endsWith('$')) return [[key.slice(0, -1), target]];
  const [name, folder] = [key.replace(/\/\*?$/, ''), target.replace(/\/\*?$/, '')];
  return [
    [name, folder],
    [`${name}/*`, `${folder}/*`],
  ];
}

/**
 * The repository's regular expression is never run. Only a literal prefix and a group that captures the rest are
 * understood.
 */
function byExpression(pattern: string, target: string): Alias[] {
  const [, start, rest, end] = /^\^?((?:[\w@~#/-]|\\\W)+)(\(\.[*+]\??\))?(\$)?$/.exec(pattern) ?? [];
  if (!start) return [];
  const key = start.replaceAll('\\', '');
  if (rest) return [[`${key}*`, target.replace(/[$\\]1/, '*')]];
  return end ? [[key, target]] : [[`${key}*`, `${target}/*`]];
}

function aliasesIn({ name, value }: Setting): Alias[] {
  if (name === 'srcDir' || name === 'files' || name === 'rootDir') return [];
  // Vite's `root` is one folder and sets no alias. The `root` of Babel's module-resolver is a list of import roots.
  if (name === 'root' || name === 'modules' || name === 'modulePaths')
    return strings.parse(value).map((folder) => ['*', `${folder}/*`]);
  // Rollup's alias plugin wraps the aliases in `entries`.
  const entries = table.parse(value).entries ?? value;
  const listed = listOf(entries).map((entry) => [at(entry, 'find'), at(entry, 'replacement')]);
  const pairs = listed.length > 0 ? listed : Object.entries(table.parse(entries));
  return pairs.flatMap(([key, targets]) =>
    strings.parse([targets].flat()).flatMap((target) => {
      if (typeof key !== 'string') return byExpression(String(at(key, 'pattern')), target);
      return name === 'moduleNameMapper' || key.startsWith('^') ? byExpression(key, target) : byPrefix(key, target);
    }),
  );
}

/** The aliases that a framework sets implicitly, or in a generated file that git ignores. */
function frameworkAliases(
  manifest: ManifestContent | undefined,
  configured: (tool: string) => Setting[] | undefined,
  has: (path: string) => boolean,
): Record<string, string> {
  const setting = (tool: string, name: string, ...keys: string[]): string | undefined =>
    configured(tool)?.flatMap((one) => (one.name === name && text.parse(at(one.value, ...keys))) || [])[0];
  if (uses(manifest, '@sveltejs/kit')) return { $lib: setting('svelte', 'files', 'lib') ?? 'src/lib' };
  if (uses(manifest, 'nuxt') || configured('nuxt')) {
    // Since version 4, the source is in `app/` if that folder holds the application.
    const source = setting('nuxt', 'srcDir') ?? (has('app/app.vue') || has('app/pages') ? 'app' : '.');
    return { '~': source, '@': source, '~~': '.', '@@': '.', '#shared': 'shared' };
  }
  if (uses(manifest, '@vue/cli-service') || configured('vue')) return { '@': 'src' };
  if (uses(manifest, 'laravel-vite-plugin')) return { '@': 'resources/js' };
  if (uses(manifest, '@docusaurus/core')) return { '@site': '.' };
  if (!configured('quasar')) return {};
  const folders = ['components', 'layouts', 'pages', 'assets', 'boot', 'stores'];
  return { src: 'src', app: '.', ...Object.fromEntries(folders.map((name) => [name, `src/${name}`])) };
}

/** `packages` are the project's package.json files, by folder. */
export async function aliasLocator(
  files: ProjectFiles,
  packages: ReadonlyMap<string, ManifestContent>,
): Promise<Locate> {
  const configs = await files.parseAll(files.named(CONFIG_FILE), readSettings);
  /** The alias tables that apply below each folder, one table for each configuration file. */
  const tables = new Map<string, Record<string, string[]>[]>();
  const add = (scope: string, folder: string, settings: readonly Setting[]): void => {
    const rootDir = text.parse(settings.find(({ name }) => name === 'rootDir')?.value) ?? '';
    const patterns = new Map<string, string[]>();
    for (const [key, target] of settings.flatMap(aliasesIn)) {
      const [, mark, rest = ''] = /^(<\w+>)?(.*)$/s.exec(target) ?? [];
      const start = mark === '<file>' ? folder : mark === '<rootDir>' ? joinPath(folder, rootDir) : scope;
      patterns.set(key, [...(patterns.get(key) ?? []), joinPath(start, rest)]);
    }
    if (patterns.size > 0) tables.set(scope, [...(tables.get(scope) ?? []), Object.fromEntries(patterns)]);
  };

  for (const [path, settings] of configs) {
    // A configuration in a folder such as `config/` applies to the package around that folder.
    const scope = folderOf(path).replace(/(?:(?:^|\/)\.?(?:build|configs?|webpack|scripts|tools))+$/, '');
    add(packages.has(folderOf(path)) ? folderOf(path) : scope, folderOf(path), settings);
  }
  for (const folder of new Set([...packages.keys(), ...[...configs.keys()].map(folderOf)])) {
    const manifest = packages.get(folder);
    const configured = (tool: string): Setting[] | undefined =>
      files
        .inFolder(folder, CONFIG_FILE)
        .filter((path) => fileName(path).startsWith(`${tool}.`))
        .map((path) => configs.get(path) ?? [])[0];
    const has = (path: string): boolean =>
      files.has(folder, path) || files.inFolder(joinPath(folder, path), /./).length > 0;
    const { jest, babel, _moduleAliases } = table.parse(manifest?.document);
    if (jest || babel || _moduleAliases)
      add(folder, folder, await readSettings(JSON.stringify({ jest, babel, _moduleAliases })));
    add(folder, folder, [{ name: 'alias', value: frameworkAliases(manifest, configured, has) }]);
  }
  return (specifier, from) =>
    foldersAbove(from)
      .flatMap((folder) => tables.get(folder) ?? [])
      .flatMap((patterns) => targetsOf(patterns, specifier).map((path) => joinPath(path)));
}
