// The `licenses` report: the dependencies that are copyleft, restricted or unknown. It asks no registry.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { count } from '../../core/phrases.ts';
import { namesIn, readText } from '../../ecosystems/disk.ts';
import type { InstalledPackages, Licensed } from '../../ecosystems/licenses.ts';
import type { Manifest } from '../../ecosystems/manifest.ts';
import { readManifests, unreadGap } from '../../ecosystems/manifests.ts';
import { ProjectFiles } from '../../ecosystems/project-files.ts';
import { ECOSYSTEMS } from '../../ecosystems/registry.ts';
import { oneLine } from '../../platform/secrets/one-line.ts';
import { hiddenPaths } from '../../platform/workspace/access.ts';
import { pathFilter } from '../../platform/workspace/path-filter.ts';
import { confine, folderOf } from '../../platform/workspace/paths.ts';
import { scanWorkingTree } from '../../platform/workspace/working-tree.ts';
import { classifierOf } from '../../project/classifier.ts';
import type { Project } from '../../project/project.ts';
import { CLASSES, classOf, type LicenseClass } from './licenses-spdx.ts';

export interface LicenseFinding extends Licensed {
  /** The manifest that brings it in. */
  ref: string;
  text: string;
  ecosystem: string;
  class: LicenseClass;
}

/** The order of the report: known restrictions come before unknown licences. */
const REPORTED: readonly LicenseClass[] = [
  ...CLASSES.filter((name) => name !== 'unknown' && name !== 'permissive').reverse(),
  'unknown',
];

function installedFor(project: Project, { path, dependencies }: Manifest): InstalledPackages {
  const hidden = hiddenPaths(project);
  const reach = (relative: string): string | undefined => {
    const wanted = posix.join(folderOf(path), relative);
    // If nothing is installed, every package of a lock file ends here, which is far cheaper than following links.
    if (!existsSync(join(project.root, wanted))) return undefined;
    try {
      const { absolute, realPath, exists } = confine(project.root, wanted);
      return exists && !hidden(realPath) ? absolute : undefined;
    } catch (error) {
      // A linked package that lies outside the root stays unknown.
      if (error instanceof LoreError) return undefined;
      throw error;
    }
  };
  return {
    declared: dependencies,
    read(file) {
      const absolute = reach(file);
      return absolute && readText(absolute);
    },
    list(folder) {
      const absolute = reach(folder);
      return absolute ? namesIn(absolute) : [];
    },
  };
}

function findingOf({ path, ecosystem }: Manifest, found: Licensed): LicenseFinding {
  const [name, version, license] = [found.name, found.version, found.license].map(
    (value) => value && oneLine(value, 120),
  );
  const kind = classOf(found.license);
  const verdict = license ? `${license} (${kind.replace('-', ' ')})` : 'unknown';
  const text = `${[name, version].filter(Boolean).join(' ')}: ${verdict}${found.dev ? ', for development only' : ''}`;
  return { ref: path, text, ecosystem, name: name ?? '', version, license, dev: found.dev, class: kind };
}

interface Scope {
  path?: string;
  files?: ProjectFiles;
}

/** Each version of a package once, with the manifest that brings it in. */
async function packagesOf(
  project: Project,
  request: Scope,
  call: Call,
): Promise<{ packages: [Manifest, Licensed][]; gaps: Gap[] }> {
  const inScope = pathFilter(project.root, request.path);
  const { manifests, gaps } = await readManifests(
    request.files ?? new ProjectFiles(await scanWorkingTree(project)),
    classifierOf(project),
  );
  const own = new Set(manifests.map(({ ecosystem, name = '' }) => `${ecosystem} ${name.toLowerCase()}`));
  const isOwn = (ecosystem: string, { name }: Licensed): boolean =>
    own.has(`${ecosystem} ${name.split(':').at(-1)?.toLowerCase()}`);
  const resolved = new Map<Manifest, Licensed[]>();
  const byPackage = new Map<string, [Manifest, Licensed]>();
  // The shallowest come first, so a workspace's lock file is read before its members need it.
  for (const manifest of manifests) {
    call.signal.throwIfAborted();
    const { path, ecosystem, dependencies } = manifest;
    try {
      resolved.set(
        manifest,
        (await ECOSYSTEMS.find(({ name }) => name === ecosystem)?.licenses?.(installedFor(project, manifest))) ?? [],
      );
    } catch (error) {
      gaps.push(unreadGap(`The lock file or an installed package of ${path}`, error));
    }
    if (!inScope(path)) continue;
    const above = [...resolved].filter(
      ([other]) => other.ecosystem === ecosystem && `/${path}`.startsWith(posix.join('/', folderOf(other.path), '/')),
    );
    const known = new Map(above.flatMap(([, packages]) => packages).map((found) => [found.name, found]));
    const direct = dependencies.map((dependency) => {
      const found = known.get(dependency.name);
      return found ? { ...found, dev: dependency.dev && found.dev } : dependency;
    });
    for (const found of [...(resolved.get(manifest) ?? []), ...direct].filter((one) => !isOwn(ecosystem, one))) {
      const key = `${ecosystem} ${found.name} ${found.version}`;
      const earlier = byPackage.get(key)?.[1];
      if (!earlier || (earlier.dev && direct.includes(found) && !found.dev)) byPackage.set(key, [manifest, found]);
    }
  }
  return { packages: [...byPackage.values()], gaps };
}

const inReportOrder = (findings: readonly LicenseFinding[]): LicenseFinding[] =>
  REPORTED.flatMap((wanted) =>
    findings
      .filter((finding) => finding.class === wanted)
      .sort((a, b) => Number(a.dev) - Number(b.dev) || a.name.localeCompare(b.name)),
  );

/** The dependencies that are shipped, under a licence that extends to the program that uses them. */
export async function shippedCopyleft(project: Project, files: ProjectFiles, call: Call): Promise<LicenseFinding[]> {
  const { packages } = await packagesOf(project, { files }, call);
  const copyleft = packages.filter(
    ([, { dev, license }]) => !dev && /^(?:strong|network)-copyleft$/.test(classOf(license)),
  );
  return inReportOrder(copyleft.map((entry) => findingOf(...entry)));
}

export async function licensesReport(
  project: Project,
  request: Scope,
  call: Call,
): Promise<{ summary: string; findings: LicenseFinding[]; gaps: Gap[] }> {
  const { packages, gaps } = await packagesOf(project, request, call);
  const all = packages.map((entry) => findingOf(...entry));
  const ofClass = (wanted: LicenseClass): LicenseFinding[] => all.filter((finding) => finding.class === wanted);
  const counts = [...REPORTED, 'permissive' as const].flatMap((name) =>
    ofClass(name).length > 0 ? `${ofClass(name).length} ${name.replace('-', ' ')}` : [],
  );
  const unstated = all.filter(({ license }) => !license).length;
  if (unstated > 0) {
    const message = `No licence was found on this machine for ${count(unstated, 'dependency', 'dependencies')}, and what they depend on may be missing. Install the project's dependencies and ask again.`;
    gaps.push({ code: 'not-installed', message });
  }
  for (const { name, licenseLimit } of ECOSYSTEMS)
    if (licenseLimit && all.some(({ ecosystem }) => ecosystem === name))
      gaps.push({ code: 'direct-only', message: licenseLimit });
  const summary =
    all.length > 0
      ? `${count(all.length, 'dependency', 'dependencies')}: ${counts.join(', ')}.`
      : 'No dependencies found in any manifest.';
  return { summary, findings: inReportOrder(all), gaps };
}
