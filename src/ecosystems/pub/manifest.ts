// pubspec.yaml.
import { dependenciesIn, identityIn, type ManifestFormat } from '../manifest.ts';
import { parseYaml, strings, table } from '../parse.ts';

export const pubspec: ManifestFormat = {
  file: /^pubspec\.yaml$/,
  async read(source) {
    const fields = table.parse(await parseYaml(source));
    const dependencies = [
      ...dependenciesIn(fields.dependencies, false),
      ...dependenciesIn(fields.dev_dependencies, true),
    ];
    return { ...identityIn(fields), dependencies, members: strings.parse(fields.workspace) };
  },
};
