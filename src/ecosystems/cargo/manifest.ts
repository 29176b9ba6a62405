// Cargo.toml.
import { dependenciesIn, identityIn, type ManifestContent, type ManifestFormat } from '../manifest.ts';
import { at, parseToml, strings, table } from '../parse.ts';

/** Returns all of a package's dependency tables, including the platform-specific ones. */
export function dependencyTables(document: unknown): { fields: unknown; dev: boolean }[] {
  const scopes = [document, at(document, 'workspace'), ...Object.values(table.parse(at(document, 'target')))];
  return scopes.flatMap((scope) =>
    ['dependencies', 'dev-dependencies', 'build-dependencies'].map((key) => ({
      fields: at(scope, key),
      dev: key !== 'dependencies',
    })),
  );
}

export const cargoToml = {
  file: /^Cargo\.toml$/,
  read(source: string): ManifestContent {
    const document = table.parse(parseToml(source));
    const targets = [document.bin ?? [], document.lib].flat();
    return {
      ...identityIn(document.package),
      dependencies: dependencyTables(document).flatMap(({ fields, dev }) => dependenciesIn(fields, dev)),
      members: strings.parse(at(document.workspace, 'members')),
      entries: strings.parse(targets.map((target) => at(target, 'path'))),
      document,
    };
  },
} satisfies ManifestFormat;
