// Python's manifests.
import { type Dependency, dependenciesIn, identityIn, type ManifestContent, type ManifestFormat } from '../manifest.ts';
import { at, parseToml, strings, table } from '../parse.ts';

/** Normalises a name as the package index does. */
export function pythonName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

function requirementsIn(lines: unknown, dev: boolean): Dependency[] {
  return strings.parse(lines).flatMap((line) => {
    const [, name, version] = /^\s*([a-z0-9][\w.-]*)(?![\w.+:/-])\s*(?:\[[^\]]*\])?([^;#@\\]*)/i.exec(line) ?? [];
    return name ? [{ name: pythonName(name), version: version?.trim() || undefined, dev }] : [];
  });
}

function tableOf(fields: unknown, dev: boolean): Dependency[] {
  return dependenciesIn(fields, dev)
    .filter(({ name }) => name !== 'python')
    .map((dependency) => ({ ...dependency, name: pythonName(dependency.name) }));
}

export const pyproject = {
  file: /^pyproject\.toml$/,
  read(source: string): ManifestContent {
    const fields = parseToml(source);
    const [project, poetry] = [at(fields, 'project'), at(fields, 'tool', 'poetry')];
    const groups = (value: unknown): unknown[] => Object.values(table.parse(value));
    const modules = strings.parse(groups(at(project, 'scripts') ?? at(poetry, 'scripts')));
    const stems = modules.map((target) => target.replace(/:.*/, '').replaceAll('.', '/'));
    return {
      ...identityIn(project ?? poetry),
      dependencies: [
        ...requirementsIn(at(project, 'dependencies'), false),
        ...tableOf(at(poetry, 'dependencies'), false),
        ...requirementsIn(groups(at(project, 'optional-dependencies')).flat(), true),
        ...requirementsIn(groups(at(fields, 'dependency-groups')).flat(), true),
        ...tableOf(at(poetry, 'dev-dependencies'), true),
        ...groups(at(poetry, 'group')).flatMap((group) => tableOf(at(group, 'dependencies'), true)),
      ],
      members: strings.parse(at(fields, 'tool', 'uv', 'workspace', 'members')),
      entries: stems.flatMap((stem) => [
        `${stem}.py`,
        `src/${stem}.py`,
        `${stem}/__init__.py`,
        `src/${stem}/__init__.py`,
      ]),
      tools: Object.keys(table.parse(at(fields, 'tool'))),
      document: fields,
    };
  },
} satisfies ManifestFormat;

const pipfile: ManifestFormat = {
  file: /^Pipfile$/,
  read(source) {
    const fields = parseToml(source);
    return { dependencies: [...tableOf(at(fields, 'packages'), false), ...tableOf(at(fields, 'dev-packages'), true)] };
  },
};

const requirementsFile = (file: RegExp, dev: boolean): ManifestFormat => ({
  file,
  read: (source) => ({ dependencies: requirementsIn(source.split('\n'), dev) }),
});

const requirements = requirementsFile(/^requirements(?:[-_.](?:prod|base)\w*)?\.txt$/, false);
const devRequirements = requirementsFile(/^requirements[-_.][\w-]+\.txt$|^\w+[-_]requirements\.txt$/, true);

/** `setup.py` is a program, so only what it states literally is found. */
export const setupPy: ManifestFormat = {
  file: /^setup\.py$/,
  read(source) {
    const call = source.slice(Math.max(0, source.lastIndexOf('setup(')));
    const stated = (key: string): string | undefined =>
      new RegExp(`\\b${key} ?= ?(["'])(.{1,300}?)\\1`).exec(call)?.[2];
    const list = /\binstall_requires ?= ?\[((?:[^[\]]|\[[\w,-]*\]){0,9000})\]/.exec(source)?.[1] ?? '';
    const extras = /\bextras_require ?= ?\{([^{}]{0,9000})\}/.exec(source)?.[1] ?? '';
    // A string before a colon is the name of an extra.
    const listedIn = (code: string): unknown[] =>
      [...code.matchAll(/(["'])(.*?)\1( ?:)?/g)].flatMap((match) => (match[3] ? [] : match[2]));
    const sourceRoot = /\bpackage_dir ?= ?\{\s*(?:''|""): ?["']([^"'\n]+)/.exec(source)?.[1];
    return {
      name: stated('name'),
      description: stated('description'),
      dependencies: [...requirementsIn(listedIn(list), false), ...requirementsIn(listedIn(extras), true)],
      document: { sourceRoot },
    };
  },
};

export const MANIFESTS: readonly ManifestFormat[] = [pyproject, pipfile, requirements, devRequirements, setupPy];

/** Files in the format of Python's configparser, which hold tools' settings. */
export const INI_FILE = /^(?:setup\.cfg|\.?pytest\.ini|tox\.ini|\.?mypy\.ini)$/;

/** Sections of keys and values. A value goes on over the indented lines after it. */
export function parseIni(source: string): Record<string, Record<string, string>> {
  const sections = source.replace(/^[ \t]*[#;].*/gm, '').split(/^(?=\[)/m);
  return Object.fromEntries(
    sections.map((section) => {
      const entries = [...section.matchAll(/^([\w.-]+)[ \t]*[=:](.*(?:\n+[ \t].*)*)/gm)];
      const values = entries.map(([, key, value = '']) => [key, value.trim()]);
      return [/^\[([^\]\n]*)/.exec(section)?.[1] ?? '', Object.fromEntries(values)];
    }),
  );
}
