// composer.json.
import { dependenciesIn, identityIn, type ManifestContent, type ManifestFormat, scriptsIn } from '../manifest.ts';
import { parseJson, strings, table } from '../parse.ts';

export const composerJson = {
  file: /^composer\.json$/,
  read(source: string): ManifestContent {
    const fields = table.parse(parseJson(source));
    const required = [...dependenciesIn(fields.require, false), ...dependenciesIn(fields['require-dev'], true)];
    // Names without a slash are PHP itself and its extensions.
    const dependencies = required.filter(({ name }) => name.includes('/'));
    return {
      ...identityIn(fields),
      dependencies,
      entries: strings.parse(fields.bin),
      scripts: scriptsIn(fields.scripts),
    };
  },
} satisfies ManifestFormat;
