// Finds the names that Nuxt, unplugin-vue-components and unplugin-auto-import make usable without an import. Their
// configuration is a program, so only the folders that it spells out as strings are found.
import { endOfBracket, maskNested } from '../component/brackets.ts';
import { camelCase, componentName, pascalCase, stemOf } from '../component/names.ts';
import { globalName } from '../expression.ts';
import type { AutoImports, Language } from '../language.ts';
import { fileNameOf, joinPath, parentOf } from '../paths.ts';

interface Config {
  root: string;
  text: string;
}

const SCRIPT = /(?<!\.d|\.spec|\.test)\.[cm]?[jt]sx?$/;
const COMPONENT = /\.(?:vue|[jt]sx)$/;

/**
 * Returns the value that follows the first match: a bracket with its contents, or else the text up to the next comma.
 */
function valueAfter(text: string, pattern: RegExp): string | undefined {
  const match = pattern.exec(text);
  if (!match) return undefined;
  const start = match.index + match[0].length;
  return /[{[(]/.test(text[start] ?? '')
    ? text.slice(start, endOfBracket(text, start))
    : /^[^,\n]*/.exec(text.slice(start))?.[0];
}

const option = (text: string, name: string): string | undefined => valueAfter(text, new RegExp(`\\b${name}: *`));

const stringsIn = (text = ''): string[] =>
  Array.from(text.matchAll(/['"`]([^'"`\n]*)['"`]/g), (match) => match[1] ?? '');

function itemsOf(list: string): string[] {
  const inner = list.slice(1, -1);
  return Array.from(maskNested(inner).matchAll(/[^,]+/g), ({ 0: item, index }) =>
    inner.slice(index, index + item.length),
  );
}

const folderIn = (base: string, written: string): string => joinPath(base, written.replace(/^[~@]{1,2}\//, ''));

/** The returned paths are relative to the folder. */
function filesBelow(paths: readonly string[], folder: string): string[] {
  return folder
    ? paths.filter((path) => path.startsWith(`${folder}/`)).map((path) => path.slice(folder.length + 1))
    : [...paths];
}

/** Adds the exports of a file, of the files directly in a folder, or of all those that a glob reaches. */
function addExports(names: AutoImports, paths: readonly string[], pattern: string): void {
  const folder = pattern.replace(/\/[^/]*\*.*/, '');
  const isDeep = /\*\*|\*\//.test(pattern);
  const files = filesBelow(paths, folder).filter((file) => isDeep || !file.includes('/'));
  for (const path of SCRIPT.test(folder) ? [folder] : files.map((file) => joinPath(folder, file))) {
    if (!SCRIPT.test(path)) continue;
    names.modules.push(path);
    names.defaults.set(camelCase(componentName(path)), path);
  }
}

const wordsOf = (name: string): string[] =>
  pascalCase(name)
    .split(/(?<=[^A-Z])(?=[A-Z])|(?=[A-Z][a-z])/)
    .filter(Boolean);

/**
 * `form/input/Date.vue` is named `FormInputDate`. If the file name starts with its folders' words, they appear only
 * once.
 */
function nameWithFolders(prefix: string, relativePath: string): string {
  const folders = parentOf(relativePath).replace(/\([^/]*\)/g, '');
  const before = wordsOf(`${prefix}/${folders}`);
  const own = wordsOf(stemOf(fileNameOf(relativePath)).replace(/^index$/i, ''));
  const repeatedFrom = before.findIndex((_, from) =>
    before.slice(from).every((word, index) => word.toLowerCase() === own[index]?.toLowerCase()),
  );
  return [...(repeatedFrom < 0 ? before : before.slice(0, repeatedFrom)), ...own].join('');
}

function addComponents(
  names: AutoImports,
  paths: readonly string[],
  folder: string,
  nameOf: (file: string) => string[],
): void {
  for (const file of filesBelow(paths, folder).filter((path) => COMPONENT.test(path)))
    for (const name of nameOf(file)) names.defaults.set(globalName(name), joinPath(folder, file));
}

function addNuxtLayer(names: AutoImports, paths: readonly string[], { root, text: config }: Config): void {
  const [srcDir] = stringsIn(option(config, 'srcDir'));
  const hasAppFolder = filesBelow(paths, joinPath(root, 'app')).some((file) =>
    /^(?:app\.vue$|components\/|pages\/|composables\/)/.test(file),
  );
  const source = joinPath(root, srcDir ?? (hasAppFolder ? 'app' : ''));

  const components = option(config, 'components') ?? '';
  const list = components.startsWith('{') ? (option(components, 'dirs') ?? '') : components;
  const entries = list.startsWith('[')
    ? itemsOf(list)
    : ["'components'", "'components/global'", "'components/islands'"];
  for (const entry of entries) {
    const [path] = stringsIn(option(entry, 'path') ?? entry);
    const [prefix = ''] = stringsIn(option(entry, 'prefix'));
    const usesFolders = !option(entry, 'pathPrefix')?.startsWith('false');
    if (path === undefined) continue;
    addComponents(names, paths, folderIn(source, path), (file) => {
      const name = nameWithFolders(prefix, usesFolders ? file : `${componentName(file)}.vue`);
      return [name, `Lazy${name}`];
    });
  }

  const stores = config.includes('@pinia/nuxt') ? stringsIn(option(config, 'storesDirs') ?? "'stores'") : [];
  const folders = ['composables', 'utils', ...stores, ...stringsIn(option(option(config, 'imports') ?? '', 'dirs'))];
  for (const folder of folders) addExports(names, paths, folderIn(source, folder));
  for (const folder of ['shared/utils', 'shared/types']) addExports(names, paths, joinPath(root, folder));
}

const emptyFor = (folder: string): AutoImports => ({ folder, modules: [], defaults: new Map() });

function nuxtImports(paths: readonly string[], config: Config, all: readonly Config[]): AutoImports[] {
  const { root, text } = config;
  const [app, server] = [emptyFor(root), emptyFor(joinPath(root, 'server'))];
  const extended = stringsIn(option(text, 'extends')).map((layer) => joinPath(root, layer));
  const layers = all.filter(
    (other) => extended.includes(other.root) || parentOf(other.root) === joinPath(root, 'layers'),
  );
  for (const layer of [...layers, config]) addNuxtLayer(app, paths, layer);
  addExports(server, paths, joinPath(root, 'server/utils/**'));
  return [server, app];
}

/** The arguments with which a configuration calls the plugin that it imports from that package. */
function pluginOptions(config: string, plugin: string): string | undefined {
  const name = new RegExp(`(\\w+)(?: from | = require\\()['"]${plugin}/`).exec(config)?.[1];
  return name && valueAfter(config, new RegExp(`\\b${name}(?=\\()`));
}

function pluginImports(paths: readonly string[], { root, text: config }: Config): AutoImports[] {
  const names = emptyFor(root);
  const components = pluginOptions(config, 'unplugin-vue-components');
  const usesFolders = option(components ?? '', 'directoryAsNamespace')?.startsWith('true');
  for (const folder of components ? stringsIn(option(components, 'dirs') ?? "'src/components'") : [])
    addComponents(names, paths, folderIn(root, folder.replace(/\/\*.*/, '')), (file) => [
      usesFolders ? pascalCase(stemOf(file).replace(/\/index$/i, '')) : componentName(file),
    ]);
  for (const folder of stringsIn(option(pluginOptions(config, 'unplugin-auto-import') ?? '', 'dirs')))
    addExports(names, paths, folderIn(root, folder));
  return names.defaults.size > 0 ? [names] : [];
}

export const autoImports: Language['autoImports'] = {
  configs: /(?:^|\/)(?:nuxt|vite|vue|webpack)\.config\.[cm]?[jt]s$/,
  find(paths, texts) {
    const configs = [...texts].map(([path, text]) => ({
      root: parentOf(path),
      text: text.replace(/^[ \t]*\/\/.*/gm, ''),
      isNuxt: /nuxt\.config\.\w+$/.test(path),
    }));
    const nuxtConfigs = configs.filter(({ isNuxt }) => isNuxt);
    return configs.flatMap((config) =>
      config.isNuxt ? nuxtImports(paths, config, nuxtConfigs) : pluginImports(paths, config),
    );
  },
};
