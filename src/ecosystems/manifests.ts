// Finds and reads a project's manifests.
import { messageOf } from '../core/errors.ts';
import type { Gap } from '../core/gaps.ts';
import { clip } from '../core/text.ts';
import { maskSecrets } from '../platform/secrets/mask.ts';
import { fileName, folderOf } from '../platform/workspace/paths.ts';
import type { Classifier } from '../project/classifier.ts';
import type { Manifest } from './manifest.ts';
import type { ProjectFiles } from './project-files.ts';
import { ECOSYSTEMS, registryOf } from './registry.ts';
import { memberTest } from './workspace.ts';

const FORMATS = ECOSYSTEMS.flatMap((owner) =>
  (owner.manifests ?? []).map((format) => ({ ...format, ecosystem: registryOf(owner) })),
);
const ANY_FORMAT = new RegExp(FORMATS.map(({ file }) => file.source).join('|'));
const MAX_MANIFESTS = 300;

export interface Manifests {
  manifests: Manifest[];
  gaps: Gap[];
}

export function unreadGap(path: string, error: unknown): Gap {
  const why = clip(maskSecrets(messageOf(error).split('\n')[0] ?? ''), 100);
  return { code: 'bad-manifest', message: `${path} was skipped, since it cannot be read: ${why}.` };
}

async function readEach(files: ProjectFiles, paths: readonly string[]): Promise<Manifests> {
  const results = new Map<string, Manifest | Error>();
  for (const { file, read, ecosystem } of FORMATS) {
    const own = paths.filter((path) => file.test(fileName(path)) && !results.has(path));
    for (const [index, declared] of (await files.parseEach(own, read)).entries()) {
      const path = own[index] ?? '';
      results.set(path, declared instanceof Error ? declared : { path, ecosystem, ...declared });
    }
  }
  const found: Manifests = { manifests: [], gaps: [] };
  for (const path of paths) {
    const result = results.get(path);
    if (result instanceof Error) found.gaps.push(unreadGap(path, result));
    else if (result) found.manifests.push(result);
  }
  return found;
}

/** The project's own manifests, the shallowest first: those of examples and fixtures are left out. */
export async function readManifests(files: ProjectFiles, classifier: Classifier): Promise<Manifests> {
  const paths = files.named(ANY_FORMAT).filter((path) => !classifier.isAuxiliary(path));
  const found = await readEach(files, paths.slice(0, MAX_MANIFESTS));
  if (paths.length > MAX_MANIFESTS) {
    const message = `Only the ${MAX_MANIFESTS} shallowest of ${paths.length} manifests were read.`;
    found.gaps.push({ code: 'skipped', message });
  }
  return found;
}

/** The manifests in the file's folder and in those above it, the nearest first. */
export async function manifestsAbove(files: ProjectFiles, path: string): Promise<Manifest[]> {
  return (await readEach(files, files.above(path, ANY_FORMAT))).manifests;
}

export async function manifestsIn(files: ProjectFiles, folder: string): Promise<Manifest[]> {
  return (await readEach(files, files.inFolder(folder, ANY_FORMAT))).manifests;
}

/** Whether a change to the file may change what is built: it is a manifest, a lock file or a build's settings. */
export function affectsBuild(path: string): boolean {
  const name = fileName(path);
  return ANY_FORMAT.test(name) || ECOSYSTEMS.some(({ buildSettings }) => buildSettings?.test(name));
}

/** The folders of the packages that a workspace declares, or else of all packages below the root. */
export function packageFolders(manifests: readonly Manifest[]): string[] {
  const isMember = manifests.some(({ members }) => members?.length) ? memberTest(manifests) : () => true;
  return [...new Set(manifests.map(({ path }) => folderOf(path)))].filter((folder) => folder && isMember(folder));
}
