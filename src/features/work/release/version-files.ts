// Where manifests state the project's version. Only those bytes change.
import { findNodeAtLocation, type JSONPath, parseTree } from 'jsonc-parser';
import semver from 'semver';
import { git, recordsOf } from '../../../platform/git/git.ts';
import { readBlobs } from '../../../platform/git/objects.ts';

interface Spot {
  start: number;
  version: string;
}

export interface VersionFile {
  path: string;
  mode: string;
  /** As Latin-1, which gives every byte back. */
  text: string;
  spots: Spot[];
}

const BOM = /^\xef\xbb\xbf/;

const inJson =
  (...paths: JSONPath[]) =>
  (text: string): Spot[] => {
    const tree = parseTree(text.replace(BOM, '   '));
    const nodes = paths.flatMap((path) => (tree && findNodeAtLocation(tree, path)) ?? []);
    return nodes.flatMap(({ type, offset, value }) => (type === 'string' ? { start: offset + 1, version: value } : []));
  };

/** The tables whose header matches, each with its name and version. */
function tomlTables(text: string, header: RegExp): (Spot & { name: string })[] {
  let start = 0;
  return text
    .replace(BOM, '   ')
    .split(/^(?=[ \t]*\[+[\w."-]+\]+[ \t]*(?:#.*)?$)/m)
    .flatMap((table) => {
      const found = /^([ \t]*version[ \t]*=[ \t]*["'])([^"'\n]+)/m.exec(table);
      const name = /^[ \t]*name[ \t]*=[ \t]*["']([^"'\n]+)/m.exec(table)?.[1] ?? '';
      const at = start + (found?.index ?? 0) + (found?.[1]?.length ?? 0);
      start += table.length;
      const plainName = name.toLowerCase().replace(/[_.]/g, '-');
      return found?.[2] && header.test(table.trimStart()) ? { start: at, version: found[2], name: plainName } : [];
    });
}

const cargo = (text: string) => tomlTables(text, /^\[package\]/);
const python = (text: string) => tomlTables(text, /^\[(?:project|tool\.poetry)\]/);
const lockOf =
  (manifest: string, read: typeof cargo) =>
  (text: string, texts: ReadonlyMap<string, string>): Spot[] => {
    const [own] = read(texts.get(manifest) ?? '');
    return tomlTables(text, /^\[\[package\]\]/).filter(
      ({ name, version }) => name === own?.name && version === own.version,
    );
  };

const FINDERS: Record<string, (text: string, texts: ReadonlyMap<string, string>) => Spot[]> = {
  'package.json': inJson(['version']),
  'deno.json': inJson(['version']),
  'composer.json': inJson(['version']),
  'pyproject.toml': python,
  'Cargo.toml': cargo,
  VERSION: (text) =>
    [...text.matchAll(/\d[\w.+-]*/g)].slice(0, 1).map((found) => ({ start: found.index, version: found[0] })),
  'package-lock.json': inJson(['version'], ['packages', '', 'version']),
  'uv.lock': lockOf('pyproject.toml', python),
  'Cargo.lock': lockOf('Cargo.toml', cargo),
};

/** Those in the root, as that commit has them, manifests first. */
export async function versionFiles(root: string, commit: string): Promise<VersionFile[]> {
  const tree = recordsOf(await git(root, ['ls-tree', '-z', commit, '--', ...Object.keys(FINDERS)])).map((record) => {
    const [mode = '', , oid = '', path = ''] = record.split(/\s/);
    return { mode, oid, path };
  });
  const entries = Object.keys(FINDERS).flatMap((name) =>
    tree.filter(({ path, mode }) => path === name && mode.startsWith('100')),
  );
  const blobs = await readBlobs(
    root,
    entries.map(({ oid }) => oid),
  );
  const texts = new Map(entries.map(({ path }, index) => [path, blobs[index]?.toString('latin1') ?? '']));
  return entries.flatMap(({ path, mode }) => {
    const text = texts.get(path) ?? '';
    const spots = FINDERS[path]?.(text, texts) ?? [];
    return spots.length > 0 ? { path, mode, text, spots } : [];
  });
}

export const statedVersion = ([first]: readonly VersionFile[]): string | undefined =>
  semver.valid(first?.spots[0]?.version) ?? semver.coerce(first?.spots[0]?.version)?.version;

export function withVersion({ text, spots }: VersionFile, next: string): Buffer {
  const replaced = spots
    .toSorted((a, b) => b.start - a.start)
    .reduce((all, { start, version }) => all.slice(0, start) + next + all.slice(start + version.length), text);
  return Buffer.from(replaced, 'latin1');
}
