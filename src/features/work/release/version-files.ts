// Where manifests state the project's version. Only those bytes change.

import semver from 'semver';
import { ECOSYSTEMS } from '../../../ecosystems/registry.ts';
import type { VersionFinder, VersionSpot } from '../../../ecosystems/versions.ts';
import { git, recordsOf } from '../../../platform/git/git.ts';
import { readBlobs } from '../../../platform/git/objects.ts';

export interface VersionFile {
  path: string;
  mode: string;
  /** Decoded as Latin-1, which preserves every byte. */
  text: string;
  spots: VersionSpot[];
}

const inPlainFile: VersionFinder = (text) =>
  [...text.matchAll(/\d[\w.+-]*/g)].slice(0, 1).map((found) => ({ start: found.index, version: found[0] }));

const KNOWN = [...ECOSYSTEMS.map(({ versionFiles = {} }) => versionFiles), { VERSION: inPlainFile }].flatMap((files) =>
  Object.entries(files).map(([name, find]) => ({ name, find, manifest: Object.keys(files)[0] ?? name })),
);
/** By file name, manifests first. */
const FINDERS = new Map(
  KNOWN.toSorted((a, b) => Number(a.name !== a.manifest) - Number(b.name !== b.manifest)).map((one) => [one.name, one]),
);

/** The version files in the root at that commit, manifests first. */
export async function versionFiles(root: string, commit: string): Promise<VersionFile[]> {
  const tree = recordsOf(await git(root, ['ls-tree', '-z', commit, '--', ...FINDERS.keys()])).map((record) => {
    const [mode = '', , oid = '', path = ''] = record.split(/\s/);
    return { mode, oid, path };
  });
  const entries = [...FINDERS.keys()].flatMap((name) =>
    tree.filter(({ path, mode }) => path === name && mode.startsWith('100')),
  );
  const blobs = await readBlobs(
    root,
    entries.map(({ oid }) => oid),
  );
  const texts = new Map(entries.map(({ path }, index) => [path, blobs[index]?.toString('latin1') ?? '']));
  return entries.flatMap(({ path, mode }) => {
    const text = texts.get(path) ?? '';
    const finder = FINDERS.get(path);
    const spots = finder?.find(text, texts.get(finder.manifest) ?? '') ?? [];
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
