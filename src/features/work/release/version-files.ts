// Where manifests and source files state the project's version. Only those bytes change.

import semver from 'semver';
import { ECOSYSTEMS } from '../../../ecosystems/registry.ts';
import type { VersionFinder, VersionSpot } from '../../../ecosystems/versions.ts';
import { git, recordsOf, tryGit } from '../../../platform/git/git.ts';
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

/** The regular files among `paths` at that commit, in the same order. */
async function filesAt(root: string, commit: string, paths: readonly string[]): Promise<Omit<VersionFile, 'spots'>[]> {
  const tree = recordsOf(await git(root, ['ls-tree', '-z', commit, '--', ...paths])).map((record) => {
    const [mode = '', , oid = '', path = ''] = record.split(/\s/);
    return { mode, oid, path };
  });
  const entries = [...new Set(paths)].flatMap((name) =>
    tree.filter(({ path, mode }) => path === name && mode.startsWith('100')),
  );
  const blobs = await readBlobs(
    root,
    entries.map(({ oid }) => oid),
  );
  return entries.map(({ path, mode }, index) => ({ path, mode, text: blobs[index]?.toString('latin1') ?? '' }));
}

/** Whether code compares something with this version, as a test may. The gates run before the version is raised. */
async function isComparedWith(root: string, commit: string, version: string): Promise<boolean> {
  const literal = `["']${version.replace(/[.+]/g, '[$&]')}["']`;
  const pattern = `version_* *(==|,) *${literal}|${literal} *(==|,) *[[:alnum:]_.]*version`;
  return (await tryGit(root, ['grep', '-IqiE', '-e', pattern, commit, '--'])).status === 0;
}

/** Of the other files, only those count that agree with the first version found. */
async function otherFiles(root: string, commit: string, stated?: string): Promise<VersionFile[]> {
  const found: VersionFile[] = [];
  for (const rules of ECOSYSTEMS.flatMap(({ otherVersionFiles }) => otherVersionFiles ?? [])) {
    const manifests = (await filesAt(root, commit, rules.manifests)).map(({ text }) => text);
    for (const file of manifests.length > 0 ? await filesAt(root, commit, rules.paths(manifests)) : [])
      found.push({ ...file, spots: rules.find(file.text, file.path) });
  }
  const version = stated ?? found.flatMap(({ spots }) => spots)[0]?.version;
  const same = found.filter(({ spots }) => spots.some((spot) => spot.version === version));
  return version && same.length > 0 && !(await isComparedWith(root, commit, version)) ? same : [];
}

/** The files that state the project's version at that commit, manifests first. */
export async function versionFiles(root: string, commit: string): Promise<VersionFile[]> {
  const files = await filesAt(root, commit, [...FINDERS.keys()]);
  const inRoot = files.flatMap((file) => {
    const finder = FINDERS.get(file.path);
    const manifest = files.find(({ path }) => path === finder?.manifest);
    const spots = finder?.find(file.text, manifest?.text ?? '') ?? [];
    return spots.length > 0 ? { ...file, spots } : [];
  });
  return [...inRoot, ...(await otherFiles(root, commit, inRoot[0]?.spots[0]?.version))];
}

export const statedVersion = ([first]: readonly VersionFile[]): string | undefined =>
  semver.valid(first?.spots[0]?.version) ?? semver.coerce(first?.spots[0]?.version)?.version;

export function withVersion({ text, spots }: VersionFile, next: string): Buffer {
  const replaced = spots
    .toSorted((a, b) => b.start - a.start)
    .reduce((all, { start, version }) => all.slice(0, start) + next + all.slice(start + version.length), text);
  return Buffer.from(replaced, 'latin1');
}
