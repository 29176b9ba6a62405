// The project files of .NET.
import type { ManifestFormat } from '../manifest.ts';
import { elementsAt, parseXml, textAt } from '../parse.ts';

export const dotnetProject: ManifestFormat = {
  file: /\.(?:cs|fs|vb)proj$/,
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
