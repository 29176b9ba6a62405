// pom.xml.
import type { XmlElement } from '@rgrove/parse-xml';
import type { ManifestFormat } from '../manifest.ts';
import { elementsAt, parseXml, textAt } from '../parse.ts';

export const pomXml: ManifestFormat = {
  file: /^pom\.xml$/,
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
