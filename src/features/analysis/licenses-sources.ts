// Where the licences of dependencies are stated on this machine: lock files, installed packages and package caches.
import { readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, posix } from 'node:path';
import { decodeText } from '../../core/text.ts';
import type { Dependency } from '../../ecosystems/manifest.ts';
import { at, elementsAt, parseToml, parseXml, strings, table, text, textAt } from '../../ecosystems/parse.ts';
import { pythonName } from '../../ecosystems/pypi/manifest.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';
import { licenseTitled } from './licenses-spdx.ts';

export interface Licensed extends Dependency {
  license?: string;
}

/** One manifest's folder. */
export interface Place {
  /** Those that the manifest names. */
  declared: readonly Dependency[];
  /** The text of a file, or the names in a folder, if it may be read. The path runs from the manifest's folder. */
  read(path: string): string | undefined;
  list(path: string): string[];
}

const MAX_BYTES = 50_000_000;
const MOST_PARENTS = 6;

export function readText(absolute: string): string | undefined {
  const stats = statSync(absolute, { throwIfNoEntry: false });
  const bytes = stats?.isFile() && stats.size <= MAX_BYTES ? readRegularFile(absolute) : undefined;
  return bytes && decodeText(bytes);
}

export function namesIn(absolute: string): string[] {
  return statSync(absolute, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(absolute) : [];
}

/** A name from a manifest must not lead out of the cache that it is looked up in. */
const isPlain = (...parts: string[]): boolean => parts.every((part) => /^\w[\w.!@+~-]{0,200}$/.test(part));
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const either = (licenses: readonly string[]): string | undefined => licenses.join(' OR ') || undefined;

function npmLicense(fields: unknown): string | undefined {
  const stated = [at(fields, 'license') ?? at(fields, 'licenses')].flat();
  return either(strings.parse(stated.map((license) => at(license, 'type') ?? license)));
}

function npm({ declared, read, list }: Place): Licensed[] {
  const locked = Object.entries(table.parse(at(JSON.parse(read('package-lock.json') ?? '{}'), 'packages')))
    .filter(([path, fields]) => path.includes('node_modules/') && !at(fields, 'link'))
    .map(([path, fields]) => ({
      name: path.slice(path.lastIndexOf('node_modules/') + 'node_modules/'.length),
      version: text.parse(at(fields, 'version')),
      dev: at(fields, 'dev') === true,
      license: npmLicense(fields) ?? npmLicense(JSON.parse(read(`${path}/package.json`) ?? '{}')),
    }));
  if (locked.length > 0) return locked;
  const installedIn = (modules: string): Licensed[] =>
    list(modules)
      .flatMap((name) =>
        name.startsWith('@') ? list(`${modules}/${name}`).map((inner) => `${name}/${inner}`) : [name],
      )
      .flatMap((name) => {
        const source = read(`${modules}/${name}/package.json`);
        if (!source) return [];
        const fields: unknown = JSON.parse(source);
        const dev = declared.find((dependency) => dependency.name === name)?.dev ?? false;
        const own = { name, version: text.parse(at(fields, 'version')), dev, license: npmLicense(fields) };
        return [
          own,
          ...(modules.split('node_modules').length < 6 ? installedIn(`${modules}/${name}/node_modules`) : []),
        ];
      });
  const stores = ['.pnpm', '.bun'].flatMap((store) =>
    list(`node_modules/${store}`).map((name) => `node_modules/${store}/${name}/node_modules`),
  );
  return ['node_modules', ...stores].flatMap(installedIn);
}

function composer({ read }: Place): Licensed[] {
  const lock: unknown = JSON.parse(read('composer.lock') ?? '{}');
  return ['packages', 'packages-dev'].flatMap((key) =>
    listOf(at(lock, key)).map((fields) => ({
      name: String(at(fields, 'name')),
      version: text.parse(at(fields, 'version')),
      dev: key !== 'packages',
      license: either(strings.parse(at(fields, 'license'))),
    })),
  );
}

function pypi({ declared, read, list }: Place): Licensed[] {
  const sites = ['.venv', 'venv'].flatMap((environment) => [
    `${environment}/Lib/site-packages`,
    ...list(`${environment}/lib`).map((python) => `${environment}/lib/${python}/site-packages`),
  ]);
  const folders = sites.flatMap((site) =>
    list(site)
      .filter((name) => name.endsWith('.dist-info'))
      .map((name) => posix.join(site, name)),
  );
  return folders.map((folder) => {
    const headers = read(`${folder}/METADATA`)?.split('\n\n', 1)[0]?.split('\n') ?? [];
    const values = (key: string): string[] =>
      headers.filter((line) => line.startsWith(`${key}: `)).map((line) => line.slice(key.length + 2).trim());
    const classified = values('Classifier')
      .filter((value) => value.startsWith('License ::'))
      .flatMap((value) => licenseTitled(value.split(' :: ').at(-1) ?? '') ?? []);
    const name = pythonName(values('Name')[0] ?? posix.basename(folder));
    const dev = declared.find((dependency) => dependency.name === name)?.dev ?? false;
    return {
      name,
      version: values('Version')[0],
      dev,
      license: values('License-Expression')[0] ?? either(classified) ?? values('License')[0],
    };
  });
}

async function cargo({ declared, read }: Place): Promise<Licensed[]> {
  const sources = join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), 'registry', 'src');
  const registries = namesIn(sources);
  const found: Licensed[] = [];
  for (const fields of listOf(at(await parseToml(read('Cargo.lock') ?? ''), 'package'))) {
    const [name, version] = [String(at(fields, 'name')), String(at(fields, 'version'))];
    if (!at(fields, 'source')) continue;
    const cached = isPlain(name, version)
      ? registries.map((registry) => readText(join(sources, registry, `${name}-${version}`, 'Cargo.toml')))
      : [];
    const manifest = await parseToml(read(`vendor/${name}/Cargo.toml`) ?? cached.find(Boolean) ?? '');
    const dev = declared.find((dependency) => dependency.name === name)?.dev ?? false;
    found.push({ name, version, dev, license: text.parse(at(manifest, 'package', 'license')) });
  }
  return found;
}

function go({ declared, read }: Place): Licensed[] {
  const cache =
    process.env.GOMODCACHE || join(process.env.GOPATH?.split(delimiter)[0] || join(homedir(), 'go'), 'pkg', 'mod');
  return declared.map((module) => {
    const parts = `${module.name}@${module.version}`
      .replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`)
      .split('/');
    const isSafe = parts.every((part) => isPlain(part.replace(/^!/, '')));
    const texts = ['COPYING.LESSER', 'LICENSE', 'LICENSE.md', 'LICENSE.txt', 'COPYING'].map(
      (file) => read(`vendor/${module.name}/${file}`) ?? (isSafe ? readText(join(cache, ...parts, file)) : undefined),
    );
    return { ...module, license: licenseTitled(texts.find(Boolean) ?? '') };
  });
}

/** A POM that states no licence has its parent's. */
async function pomLicense(
  [group = '', artifact = '', version = '']: (string | undefined)[],
  depth = 0,
): Promise<string | undefined> {
  const parts = [...group.split('.'), artifact, version, `${artifact}-${version}.pom`];
  const source = depth < MOST_PARENTS && isPlain(...parts) && readText(join(homedir(), '.m2', 'repository', ...parts));
  const project = source ? await parseXml(source).catch(() => undefined) : undefined;
  if (!project) return undefined;
  const titles = elementsAt(project, 'licenses', 'license', 'name').map((name) => name.text.trim());
  const parent = ['groupId', 'artifactId', 'version'].map((key) => textAt(project, 'parent', key));
  return either(titles.map((title) => licenseTitled(title) ?? title)) ?? pomLicense(parent, depth + 1);
}

function maven({ declared }: Place): Promise<Licensed[]> {
  return Promise.all(
    declared.map(async (artifact) => ({
      ...artifact,
      license: await pomLicense([...artifact.name.split(':'), artifact.version]),
    })),
  );
}

/** The dependencies of any other ecosystem are all unknown. */
export const SOURCES: Partial<Record<string, (place: Place) => Licensed[] | Promise<Licensed[]>>> = {
  npm,
  composer,
  pypi,
  cargo,
  go,
  maven,
};
