// Manifests of Maven and .NET.
import type { XmlElement } from '@rgrove/parse-xml';
import type { Format } from './manifest.ts';

export async function parseXml(source: string): Promise<XmlElement | undefined> {
  return (
    (await import('@rgrove/parse-xml')).parseXml(source.trimStart(), { ignoreUndefinedEntities: true }).root ??
    undefined
  );
}

export function elementsAt(parent: XmlElement | undefined, ...path: string[]): XmlElement[] {
  const named = (element: XmlElement, name: string): XmlElement[] =>
    element.children.filter(
      (child): child is XmlElement => child.type === 'element' && 'name' in child && child.name === name,
    );
  return path.reduce((found, name) => found.flatMap((element) => named(element, name)), parent ? [parent] : []);
}

export function textAt(parent: XmlElement | undefined, ...path: string[]): string | undefined {
  return elementsAt(parent, ...path)[0]?.text.trim() || undefined;
}

export const pomXml: Format = {
  file: /^pom\.xml$/,
  ecosystem: 'maven',
  async read(source) {
    const project = await parseXml(source);
    const filled = (value: string | undefined): string | undefined =>
      value?.replace(/\$\{([\w.-]{1,100})\}/g, (whole, key: string) => textAt(project, 'properties', key) ?? whole);
    const idOf = (element: XmlElement): string => `${textAt(element, 'groupId')}:${textAt(element, 'artifactId')}`;
    return {
      name: textAt(project, 'artifactId'),
      version: filled(textAt(project, 'version')),
      description: textAt(project, 'description'),
      dependencies: elementsAt(project, 'dependencies', 'dependency').map((element) => {
        return {
          name: idOf(element),
          version: filled(textAt(element, 'version')),
          dev: textAt(element, 'scope') === 'test',
        };
      }),
      members: elementsAt(project, 'modules', 'module').map((element) => element.text.trim()),
      tools: [...elementsAt(project, 'parent'), ...elementsAt(project, 'build', 'plugins', 'plugin')].map(idOf),
    };
  },
};

export const dotnetProject: Format = {
  file: /\.(?:cs|fs|vb)proj$/,
  ecosystem: 'nuget',
  async read(source) {
    const project = await parseXml(source);
    return {
      name: textAt(project, 'PropertyGroup', 'AssemblyName'),
      description: textAt(project, 'PropertyGroup', 'Description'),
      dependencies: elementsAt(project, 'ItemGroup', 'PackageReference').flatMap((element) => {
        const { Include: name, Version: version = textAt(element, 'Version') } = element.attributes;
        return name ? [{ name, version, dev: false }] : [];
      }),
      tools: project?.attributes.Sdk?.split('/', 1),
    };
  },
};
