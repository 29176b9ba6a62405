// Finds the file behind a specifier: by path, by tsconfig `paths`, or as a package of the workspace.
// It reads the listed files and not the disk, so it also works for a revision and without `node_modules`.

import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { stringsIn } from '../../core/parse-json.ts';
import type { Layout, Resolver } from '../language.ts';
import { foldersAbove, joinPath, parentOf } from '../paths.ts';

const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.d.ts'];
const BUILT = /(^|\/)(?:dist|build|lib|out)(?:\/(?:esm|cjs|es|types))?\//;

const loosely = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);
const text = loosely(z.string());
const tsconfig = z
  .object({
    extends: loosely(z.union([z.string(), z.array(z.string())])),
    references: loosely(z.array(z.object({ path: z.string() }))),
    compilerOptions: loosely(z.object({ baseUrl: text, paths: loosely(z.record(z.string(), z.array(z.string()))) })),
  })
  .catch({});
const manifest = z
  .object({
    name: text,
    source: text,
    types: text,
    module: text,
    main: text,
    exports: z.unknown().optional(),
    imports: z.unknown().optional(),
  })
  .catch({});

interface Aliases {
  baseUrl?: string;
  paths?: { folder: string; patterns: Record<string, unknown> };
}

/** The targets of the longest pattern that matches, as in `paths`, `exports` and `imports`. */
function mapped(patterns: unknown, specifier: string): string[] {
  const entries = typeof patterns === 'object' && patterns ? Object.entries(patterns) : [];
  const exact = entries.find(([pattern]) => pattern === specifier);
  if (exact) return stringsIn(exact[1]);
  for (const [pattern, targets] of entries.sort(([a], [b]) => b.indexOf('*') - a.indexOf('*'))) {
    const [before = '', after] = pattern.split('*');
    if (after === undefined || !specifier.startsWith(before) || !specifier.endsWith(after)) continue;
    return stringsIn(targets).map((target) =>
      target.replace('*', () => specifier.slice(before.length, specifier.length - after.length)),
    );
  }
  return [];
}

export function resolver(layout: Layout): Resolver {
  const json = (path: string): unknown => parse(layout.manifest(path) ?? '', [], { allowTrailingComma: true });
  const packages = layout
    .named('package.json')
    .map((path) => ({ folder: parentOf(path), ...manifest.parse(json(path)) }));
  const configs = new Map<string, Aliases>();

  const fileAt = (path: string): string | undefined => {
    // TypeScript's sources are imported by the names of their outputs.
    const bare = path.replace(/(?:\.d)?\.[cm]?[jt]sx?$/, '');
    return [
      path,
      ...EXTENSIONS.map((ending) => bare + ending),
      ...EXTENSIONS.map((ending) => joinPath(path, `index${ending}`)),
    ].find((file) => layout.has(file));
  };
  // A package names its built files, which are not in the repository.
  const firstOf = (folder: string, targets: readonly (string | undefined)[]): string | undefined =>
    targets
      .flatMap((target) =>
        target === undefined ? [] : [target.replace(BUILT, '$1src/'), target, target.replace(BUILT, '$1')],
      )
      .reduce<string | undefined>((found, target) => found ?? fileAt(joinPath(folder, target)), undefined);

  const aliasesOf = (path: string): Aliases => {
    const known = configs.get(path);
    if (known) return known;
    const aliases: Aliases = {};
    configs.set(path, aliases);
    const {
      extends: parents = [],
      references = [],
      compilerOptions: { baseUrl, paths } = {},
    } = tsconfig.parse(json(path));
    const folder = parentOf(path);
    // A config that only lists others, as project templates make, has its aliases in them.
    for (const other of [
      ...references.map((reference) => reference.path).filter((file) => file.endsWith('.json')),
      ...[parents].flat(),
    ]) {
      Object.assign(aliases, aliasesOf(joinPath(folder, other.endsWith('.json') ? other : `${other}.json`)));
    }
    return Object.assign(
      aliases,
      baseUrl !== undefined && { baseUrl: joinPath(folder, baseUrl) },
      paths && { paths: { folder, patterns: paths } },
    );
  };

  const byConfig = (specifier: string, from: string): string | undefined => {
    const config = foldersAbove(from)
      .flatMap((folder) => [joinPath(folder, 'tsconfig.json'), joinPath(folder, 'jsconfig.json')])
      .find((path) => layout.has(path));
    const { baseUrl, paths } = config ? aliasesOf(config) : {};
    const aliased = paths && firstOf(baseUrl ?? paths.folder, mapped(paths.patterns, specifier));
    return aliased ?? (baseUrl === undefined ? undefined : fileAt(joinPath(baseUrl, specifier)));
  };

  const byPackage = (specifier: string, from: string): string | undefined => {
    if (specifier.startsWith('#')) {
      const own = foldersAbove(from).flatMap((folder) => packages.find((known) => known.folder === folder) ?? [])[0];
      return own && firstOf(own.folder, mapped(own.imports, specifier));
    }
    const [owner] = packages
      .filter(({ name }) => name && `${specifier}/`.startsWith(`${name}/`))
      .sort((a, b) => a.folder.length - b.folder.length);
    if (!owner) return undefined;
    const subpath = `.${specifier.slice(owner.name?.length)}`;
    const exported = mapped(owner.exports, subpath);
    if (subpath !== '.') return firstOf(owner.folder, [...exported, subpath, `src/${subpath}`]);
    return firstOf(owner.folder, [
      owner.source,
      ...exported,
      owner.module,
      owner.main,
      owner.types,
      'src',
      '.',
      ...stringsIn(owner.exports),
    ]);
  };

  return (written, from) => {
    const specifier = written.replace(/\?.*/, '');
    const folder = joinPath(parentOf(from), specifier);
    const byPath = (): string | undefined =>
      fileAt(folder) ?? firstOf(folder, [packages.find((known) => known.folder === folder)?.main]);
    const file = /^\.\.?(?:\/|$)/.test(specifier)
      ? byPath()
      : (byConfig(specifier, from) ?? byPackage(specifier, from));
    return file === undefined ? undefined : { files: [file] };
  };
}
