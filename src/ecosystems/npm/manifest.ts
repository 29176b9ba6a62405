// package.json, and pnpm's list of a workspace's packages.
import { dependenciesIn, identityIn, type ManifestContent, type ManifestFormat, scriptsIn } from '../manifest.ts';
import { at, parseJson, parseYaml, strings, table, text } from '../parse.ts';

export const packageJson = {
  file: /^package\.json$/,
  read(source: string): ManifestContent {
    const document = table.parse(parseJson(source));
    const { bin, main, module, exports, workspaces, packageManager } = document;
    const exported = at(exports, '.') ?? exports;
    const mains = [main, module, exported, at(exported, 'import'), at(exported, 'default')];
    const members = strings.parse(at(workspaces, 'packages') ?? workspaces);
    const entries = strings.parse([bin, ...Object.values(table.parse(bin)), ...mains]);
    return {
      ...identityIn(document),
      dependencies: [
        ...['dependencies', 'peerDependencies', 'optionalDependencies'].flatMap((key) =>
          dependenciesIn(document[key], false),
        ),
        ...dependenciesIn(document.devDependencies, true),
      ],
      members,
      entries,
      scripts: scriptsIn(document.scripts),
      tools: text.parse(packageManager)?.split('@', 1),
      // A library lists a framework as a development dependency to test against it. An application does so to bundle
      // it.
      bundlesDevDependencies: entries.length === 0 && members.length === 0,
      document,
    };
  },
} satisfies ManifestFormat;

export const pnpmWorkspace: ManifestFormat = {
  file: /^pnpm-workspace\.yaml$/,
  read: async (source) => ({ dependencies: [], members: strings.parse(at(await parseYaml(source), 'packages')) }),
};
