// Manifests of JavaScript, PHP and Dart.
import {
  at,
  dependenciesIn,
  type Format,
  identityIn,
  parseJson,
  parseYaml,
  scriptsIn,
  strings,
  table,
  text,
} from './manifest.ts';

export const packageJson: Format = {
  file: /^package\.json$/,
  ecosystem: 'npm',
  read(source) {
    const fields = table.parse(parseJson(source));
    const { bin, main, module, exports, workspaces, packageManager } = fields;
    const exported = at(exports, '.') ?? exports;
    const mains = [main, module, exported, at(exported, 'import'), at(exported, 'default')];
    return {
      ...identityIn(fields),
      dependencies: [
        ...['dependencies', 'peerDependencies', 'optionalDependencies'].flatMap((key) =>
          dependenciesIn(fields[key], false),
        ),
        ...dependenciesIn(fields.devDependencies, true),
      ],
      members: strings.parse(at(workspaces, 'packages') ?? workspaces),
      entries: strings.parse([bin, ...Object.values(table.parse(bin)), ...mains]),
      scripts: scriptsIn(fields.scripts),
      tools: text.parse(packageManager)?.split('@', 1),
    };
  },
};

export const pnpmWorkspace: Format = {
  file: /^pnpm-workspace\.yaml$/,
  ecosystem: 'npm',
  read: async (source) => ({ dependencies: [], members: strings.parse(at(await parseYaml(source), 'packages')) }),
};

export const denoJson: Format = {
  file: /^deno\.jsonc?$/,
  ecosystem: 'npm',
  read(source) {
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
    };
  },
};

export const composerJson: Format = {
  file: /^composer\.json$/,
  ecosystem: 'composer',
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

export const pubspec: Format = {
  file: /^pubspec\.yaml$/,
  ecosystem: 'pub',
  async read(source) {
    const fields = table.parse(await parseYaml(source));
    const dependencies = [
      ...dependenciesIn(fields.dependencies, false),
      ...dependenciesIn(fields.dev_dependencies, true),
    ];
    return { ...identityIn(fields), dependencies, members: strings.parse(fields.workspace) };
  },
};
