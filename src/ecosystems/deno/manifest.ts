// deno.json.
import { identityIn, type ManifestContent, type ManifestFormat, scriptsIn } from '../manifest.ts';
import { parseJson, strings, table } from '../parse.ts';

export const denoJson = {
  file: /^deno\.jsonc?$/,
  read(source: string): ManifestContent {
    const fields = table.parse(parseJson(source));
    const dependencies = strings.parse(Object.values(table.parse(fields.imports))).flatMap((specifier) => {
      const [, name, version] = /^(?:npm|jsr):(@?[^@]+)(?:@([^/]+))?/.exec(specifier) ?? [];
      return name ? [{ name, version, dev: false }] : [];
    });
    return {
      ...identityIn(fields),
      dependencies,
      members: strings.parse(fields.workspace),
      scripts: scriptsIn(fields.tasks),
      document: fields,
    };
  },
} satisfies ManifestFormat;
