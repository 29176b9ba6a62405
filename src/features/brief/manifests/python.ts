// Python's manifests.
import { at, type Dependency, dependenciesIn, type Format, identityIn, parseToml, strings, table } from './manifest.ts';

/** As the package index compares names. */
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

export const pyproject: Format = {
  file: /^pyproject\.toml$/,
  ecosystem: 'pypi',
  async read(source) {
    const fields = await parseToml(source);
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
    };
  },
};

export const pipfile: Format = {
  file: /^Pipfile$/,
  ecosystem: 'pypi',
  async read(source) {
    const fields = await parseToml(source);
    return { dependencies: [...tableOf(at(fields, 'packages'), false), ...tableOf(at(fields, 'dev-packages'), true)] };
  },
};

const requirementsFile = (file: RegExp, dev: boolean): Format => ({
  file,
  ecosystem: 'pypi',
  read: (source) => ({ dependencies: requirementsIn(source.split('\n'), dev) }),
});

export const requirements = requirementsFile(/^requirements(?:[-_.](?:prod|base)\w*)?\.txt$/, false);
export const devRequirements = requirementsFile(/^requirements[-_.][\w-]+\.txt$|^\w+[-_]requirements\.txt$/, true);

/** A program, so only what it states literally is found. */
export const setupPy: Format = {
  file: /^setup\.py$/,
  ecosystem: 'pypi',
  read(source) {
    const call = source.slice(Math.max(0, source.lastIndexOf('setup(')));
    const stated = (key: string): string | undefined =>
      new RegExp(`\\b${key} ?= ?(["'])(.{1,300}?)\\1`).exec(call)?.[2];
    const list = /\binstall_requires ?= ?\[((?:[^[\]]|\[[\w,-]*\]){0,9000})\]/.exec(source)?.[1] ?? '';
    const listed = [...list.matchAll(/(["'])(.*?)\1/g)].map((match) => match[2]);
    return { name: stated('name'), description: stated('description'), dependencies: requirementsIn(listed, false) };
  },
};
