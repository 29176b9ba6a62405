// Licences of direct dependencies, from the POMs in the local repository.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { readText } from '../disk.ts';
import { anyOf, type InstalledPackages, isSafeName, type Licensed, licenseTitled } from '../licenses.ts';
import { elementsAt, parseXml, textAt } from '../parse.ts';

const MAX_PARENTS = 6;

/** A POM without a licence inherits its parent's. */
async function pomLicense(
  [group = '', artifact = '', version = '']: (string | undefined)[],
  depth = 0,
): Promise<string | undefined> {
  const parts = [...group.split('.'), artifact, version, `${artifact}-${version}.pom`];
  const source =
    depth < MAX_PARENTS && isSafeName(...parts) && readText(join(homedir(), '.m2', 'repository', ...parts));
  const project = source ? await parseXml(source).catch(() => undefined) : undefined;
  if (!project) return undefined;
  const titles = elementsAt(project, 'licenses', 'license', 'name').map((name) => name.text.trim());
  const parent = ['groupId', 'artifactId', 'version'].map((key) => textAt(project, 'parent', key));
  return anyOf(titles.map((title) => licenseTitled(title) ?? title)) ?? pomLicense(parent, depth + 1);
}

export function licenses({ declared }: InstalledPackages): Promise<Licensed[]> {
  return Promise.all(
    declared.map(async (artifact) => ({
      ...artifact,
      license: await pomLicense([...artifact.name.split(':'), artifact.version]),
    })),
  );
}
