// composer.json.
import { dependenciesIn, identityIn, type ManifestFormat, scriptsIn } from '../manifest.ts';
import { parseJson, strings, table } from '../parse.ts';

export const composerJson: ManifestFormat = {
  file: /^composer\.json$/,
  read(source) {
    const fields = table.parse(parseJson(source));
    const required = [...dependenciesIn(fields.require, false), ...dependenciesIn(fields['require-dev'], true)];
    // The others are PHP itself and its extensions.
    const dependencies = required.filter(({ name }) => name.includes('/'));
    return {
      ...identityIn(fields),
      dependencies,
      entries: strings.parse(fields.bin),
      scripts: scriptsIn(fields.scripts),
    };
  },
};
