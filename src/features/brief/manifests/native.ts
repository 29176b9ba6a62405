// Manifests of Rust and Go.
import { at, type Dependency, dependenciesIn, type Format, identityIn, parseToml, strings, table } from './manifest.ts';

export const cargoToml: Format = {
  file: /^Cargo\.toml$/,
  ecosystem: 'cargo',
  async read(source) {
    const fields = table.parse(await parseToml(source));
    const scopes = [fields, fields.workspace, ...Object.values(table.parse(fields.target))];
    const targets = [fields.bin ?? [], fields.lib].flat();
    return {
      ...identityIn(fields.package),
      dependencies: scopes.flatMap((scope) => [
        ...dependenciesIn(at(scope, 'dependencies'), false),
        ...dependenciesIn(at(scope, 'dev-dependencies'), true),
        ...dependenciesIn(at(scope, 'build-dependencies'), true),
      ]),
      members: strings.parse(at(fields.workspace, 'members')),
      entries: strings.parse(targets.map((target) => at(target, 'path'))),
    };
  },
};

/** The words of each use of a directive, whether it stands alone or in a block. */
function directives(source: string, wanted: string): string[][] {
  const uses: string[][] = [];
  let block: string | undefined;
  for (const line of source.split('\n')) {
    const words =
      line
        .replace(/\/\/.*/, '')
        .replaceAll('"', '')
        .match(/[()]|[^\s()]+/g) ?? [];
    const [verb, ...rest] = block ? [block, ...words] : words;
    if (words[0] === ')') block = undefined;
    else if (rest[0] === '(') block = rest[1] === ')' ? undefined : verb;
    else if (verb === wanted && rest.length > 0) uses.push(rest);
  }
  return uses;
}

export const goMod: Format = {
  file: /^go\.mod$/,
  ecosystem: 'go',
  read(source) {
    const name = directives(source, 'module')[0]?.[0];
    if (!name) throw new Error('it names no module');
    const indirect = new Set(
      source
        .split('\n')
        .filter((line) => line.includes('// indirect'))
        .flatMap((line) => line.split(/\s+/)),
    );
    const required = directives(source, 'require').map(([module = '', version]): Dependency => {
      return { name: module, version, dev: false, ...(indirect.has(module) && { indirect: true }) };
    });
    return { name, dependencies: required };
  },
};

export const goWork: Format = {
  file: /^go\.work$/,
  ecosystem: 'go',
  read: (source) => ({ dependencies: [], members: directives(source, 'use').flat() }),
};
