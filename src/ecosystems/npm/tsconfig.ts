// Finds the `paths` and `baseUrl` that apply to a file: those of the tsconfig or jsconfig that includes it.
import picomatch from 'picomatch';
import { stringsIn } from '../../core/parse-json.ts';
import type { Locate } from '../../languages/language.ts';
import { foldersAbove, joinPath } from '../../languages/paths.ts';
import { folderOf } from '../../platform/workspace/paths.ts';
import { at, listOf, parseJsonLeniently, strings, table, text } from '../parse.ts';
import type { ProjectFiles } from '../project-files.ts';
import { type PathPatterns, targetsOf } from './path-patterns.ts';

/** A setting's paths are relative to the file that declares it, even if another file inherits it. */
type Settings = Partial<Record<(typeof INHERITED)[number], { value: unknown; folder: string }>>;

interface Config {
  includes(path: string): boolean;
  locate(specifier: string): string[];
}

const CONFIG_FILE = /^[jt]sconfig(?:[.-][\w.-]+)?\.json$/;
const INHERITED = ['paths', 'baseUrl', 'include', 'exclude', 'files'] as const;
/** Stands for the folder of the configuration that is in use, so that a shared base can name paths in it. */
const CONFIG_DIR = /^\$\{configDir\}/;

function configOf(folder: string, settings: Settings): Config {
  const place = (from: string, path: string): string =>
    CONFIG_DIR.test(path) ? joinPath(folder, path.replace(CONFIG_DIR, '')) : joinPath(from, path);
  const pathsIn = (setting: Settings['files']): string[] =>
    setting ? stringsIn(setting.value).map((path) => place(setting.folder, path)) : [];
  const matcher = (globs: readonly string[]): ((path: string) => boolean) => {
    // A folder stands for all that it holds. Only `*` and `?` are special, so `app/(main)` is a plain name.
    const escaped = globs.filter(({ length }) => length < 300).map((glob) => glob.replace(/[()[\]{}!+@|]/g, '\\$&'));
    return picomatch(
      escaped.flatMap((glob) => (glob ? [glob, `${glob}/**`] : '**')),
      { dot: true },
    );
  };
  const [baseUrl] = pathsIn(settings.baseUrl);
  const patterns: PathPatterns = table.parse(settings.paths?.value);
  const listed = pathsIn(settings.files);
  const isIncluded = matcher(settings.include || settings.files ? pathsIn(settings.include) : [folder]);
  const isExcluded = matcher(pathsIn(settings.exclude));
  return {
    includes: (path) => listed.includes(path) || (isIncluded(path) && !isExcluded(path)),
    locate: (specifier) => [
      ...targetsOf(patterns, specifier).map((target) => place(baseUrl ?? settings.paths?.folder ?? folder, target)),
      ...(baseUrl === undefined ? [] : [joinPath(baseUrl, specifier)]),
    ],
  };
}

/** `locatePackage` finds a base that a package of the workspace shares. */
export async function tsconfigLocator(files: ProjectFiles, locatePackage: Locate): Promise<Locate> {
  const named = files.named(CONFIG_FILE);
  const documents = await files.parseAll(named, parseJsonLeniently);
  const fileAt = (paths: readonly string[]): string[] =>
    paths
      .flatMap((path) => [path, `${path}.json`, joinPath(path, 'tsconfig.json')])
      .filter((path) => path.endsWith('.json') && files.has(path))
      .slice(0, 1);
  const basesOf = (path: string): string[] =>
    strings
      .parse([at(documents.get(path), 'extends')].flat())
      .flatMap((base) => fileAt(base.startsWith('.') ? [joinPath(folderOf(path), base)] : locatePackage(base, path)));
  const referencesOf = (path: string): string[] =>
    listOf(at(documents.get(path), 'references')).flatMap((reference) =>
      fileAt([joinPath(folderOf(path), text.parse(at(reference, 'path')) ?? '')]),
    );
  // Bases and references may have any name. The loop also visits what it adds.
  for (const [path] of documents)
    for (const other of [...basesOf(path), ...referencesOf(path)])
      if (!documents.has(other)) documents.set(other, await files.parse(other, parseJsonLeniently));

  const merged = new Map<string, Settings>();
  const settingsOf = (path: string): Settings => {
    const known = merged.get(path);
    if (known) return known;
    const settings: Settings = {};
    // It is stored before it is filled, so that bases which extend each other cause no endless recursion.
    merged.set(path, settings);
    Object.assign(settings, ...basesOf(path).map(settingsOf));
    for (const key of INHERITED) {
      const value = at(documents.get(path), 'compilerOptions', key) ?? at(documents.get(path), key);
      if (value !== undefined) settings[key] = { value, folder: folderOf(path) };
    }
    return settings;
  };

  const byFolder = new Map<string, Config[]>();
  const configsIn = (folder: string): Config[] => {
    let configs = byFolder.get(folder);
    if (!configs) {
      const main = files.inFolder(folder, /^[jt]sconfig\.json$/);
      const paths = new Set([...main, ...main.flatMap(referencesOf), ...files.inFolder(folder, CONFIG_FILE)]);
      configs = [...paths].map((path) => configOf(folderOf(path), settingsOf(path)));
      byFolder.set(folder, configs);
    }
    return configs;
  };
  const byFile = new Map<string, Config[]>();
  const configsFor = (path: string): Config[] => {
    const levels = foldersAbove(path).map(configsIn);
    const nearest = levels.find((configs) => configs.length > 0) ?? [];
    const including = levels.map((configs) => configs.filter((config) => config.includes(path)));
    // Tests and components are often left out of `include`, and still use the aliases of the nearest configuration.
    return [...new Set([...(including.find((configs) => configs.length > 0) ?? []), ...nearest])];
  };
  return (specifier, from) => {
    if (!byFile.has(from)) byFile.set(from, configsFor(from));
    return byFile.get(from)?.flatMap((config) => config.locate(specifier)) ?? [];
  };
}
