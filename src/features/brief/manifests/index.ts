// Finds and reads a project's own manifests: those of the root and its workspace, not of examples or fixtures.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { messageOf } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { clip, decodeText } from '../../../core/text.ts';
import { maskSecrets } from '../../../platform/secrets/mask.ts';
import { fileName, folderOf } from '../../../platform/workspace/paths.ts';
import type { Tree, TreeFile } from '../../../platform/workspace/tree.ts';
import { composerJson, denoJson, packageJson, pnpmWorkspace, pubspec } from './json.ts';
import type { Format, Manifest } from './manifest.ts';
import { cargoToml, goMod, goWork } from './native.ts';
import { devRequirements, pipfile, pyproject, requirements, setupPy } from './python.ts';
import { gemfile, gradleBuild, mixExs, sbtBuild, swiftPackage } from './scripted.ts';
import { dotnetProject, pomXml } from './xml.ts';

const FORMATS: readonly Format[] = [
  ...[packageJson, pnpmWorkspace, denoJson, composerJson, pubspec, cargoToml, goMod, goWork, pomXml, dotnetProject],
  ...[pyproject, pipfile, requirements, devRequirements, setupPy, gradleBuild, sbtBuild, gemfile, mixExs, swiftPackage],
];

const ANY_FORMAT = new RegExp(FORMATS.map(({ file }) => file.source).join('|'));

const MOST_MANIFESTS = 300;
const MAX_BYTES = 1_000_000;
/** Folders whose contents say nothing about the project's own stack. */
const ASIDE =
  /(?:^|\/)(?:_?examples?|samples?|demos?|playgrounds?|bench\w*|(?:perf|tests?|template)(?:[-_][^/]*)?|[^/]+-tests|__\w+__|templates|fixtures?|testdata|e2e|fuzz|docs?|vendor|third[-_]?party|node_modules|\.[^/]+)\//i;

export function isAside(path: string): boolean {
  return ASIDE.test(path);
}

export const depthOf = (path: string): number => path.split('/').length - 1;

export interface Manifests {
  /** The shallowest first. */
  manifests: Manifest[];
  gaps: Gap[];
}

export function unreadGap(path: string, error: unknown): Gap {
  const why = clip(maskSecrets(messageOf(error).split('\n')[0] ?? ''), 100);
  return { code: 'bad-manifest', message: `${path} was skipped, since it cannot be read: ${why}.` };
}

export async function readManifests(tree: Tree): Promise<Manifests> {
  const found = tree.files
    .filter(({ path }) => ANY_FORMAT.test(fileName(path)))
    .flatMap((file) => {
      const name = fileName(file.path);
      const format = FORMATS.find((known) => known.file.test(name));
      return format && !isAside(file.path) ? [{ file, format }] : [];
    })
    .sort((a, b) => depthOf(a.file.path) - depthOf(b.file.path));
  const manifests: Manifest[] = [];
  const gaps: Gap[] = [];
  const read = async (file: TreeFile, { ecosystem, read: parse }: Format): Promise<void> => {
    try {
      const [bytes] = file.size <= MAX_BYTES ? await tree.read([file]) : [];
      if (!bytes) throw new Error('it is unreadable or larger than 1 MB');
      manifests.push({ path: file.path, ecosystem, ...(await parse(decodeText(bytes))) });
    } catch (error) {
      gaps.push(unreadGap(file.path, error));
    }
  };
  for (const { file, format } of found.slice(0, MOST_MANIFESTS)) await read(file, format);
  if (found.length > MOST_MANIFESTS) {
    gaps.push({
      code: 'skipped',
      message: `Only the ${MOST_MANIFESTS} shallowest of ${found.length} manifests were read.`,
    });
  }
  return { manifests, gaps };
}

/** The folders of the packages that a workspace declares, or else of all packages below the root. */
export function packageFolders(manifests: readonly Manifest[]): string[] {
  const globs = manifests.flatMap(({ path, members = [] }) =>
    members
      .filter((glob) => glob && glob.length < 300)
      .map((glob) => ({
        excludes: glob.startsWith('!'),
        matches: picomatch(posix.join(folderOf(path), glob.replace(/^!/, '')).replace(/(?<=.)\/$/, '')),
      })),
  );
  const isMember = (folder: string): boolean => {
    const matching = globs.filter(({ matches }) => matches(folder));
    return globs.length === 0 || (matching.length > 0 && !matching.some(({ excludes }) => excludes));
  };
  return [...new Set(manifests.map(({ path }) => folderOf(path)))].filter((folder) => folder && isMember(folder));
}
