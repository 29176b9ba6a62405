// Finds names that nothing defines or imports.
import { readdirSync } from 'node:fs';
import { extname } from 'node:path/posix';
import { groupBy } from '../../../core/group-by.ts';
import { manifestsAbove } from '../../../ecosystems/manifests.ts';
import { ProjectFiles } from '../../../ecosystems/project-files.ts';
import { filesUsing, type Graph, hasTrait, linkingOf, symbolsNamed } from '../../../engine/graph/graph.ts';
import { importsOf } from '../../../engine/graph/imports.ts';
import { filesOf } from '../../../engine/graph/members.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { escaped } from '../../../languages/check-rules.ts';
import { joinPath } from '../../../languages/paths.ts';
import { confine, folderOf } from '../../../platform/workspace/paths.ts';
import type { Finding } from '../result.ts';
import type { Comparison } from './comparison.ts';
import { nodeOf, type ParsedFile } from './syntax-trees.ts';
import { isResolved, someHolder, type Use, usesIn } from './uses.ts';

export interface NameFindings {
  findings: Finding[];
  /** Names that may be defined where the checks cannot look. */
  undecided?: { names: string[]; reason: string };
}

/** The files whose names come in through wildcards, and a wildcard whose names are not known. */
function wildcardSources(graph: Graph, file: IndexedFile): { files: IndexedFile[]; unknown?: string } {
  const files = new Set([file]);
  let unknown: string | undefined;
  for (const importer of files) {
    for (const { wildcard, expressionId, text } of graph.links(importer).stored.imports) {
      if (!wildcard || wildcard === (importer === file ? 'exported' : 'imported')) continue;
      const values = graph.evaluate(importer, expressionId);
      if (values.length === 0 || values.some(({ kind }) => kind === 'foreign')) unknown ??= text;
      for (const value of values)
        if (value.kind === 'module') for (const source of filesOf(graph, value.module)) files.add(source);
    }
  }
  return { files: [...files].slice(1), unknown };
}

/**
 * In a language where a folder's files share their names, finds a sibling that git ignores or that does not parse. It
 * may define any name.
 */
export function unreadSibling(root: string, { before, after }: Comparison, file: IndexedFile): string | undefined {
  const folder = folderOf(file.path);
  const { absolute, exists } = confine(root, folder);
  if (linkingOf(file).visibility !== 'namespace' || !exists) return undefined;
  return readdirSync(absolute)
    .map((name) => joinPath(folder, name))
    .filter((path) => extname(path) === extname(file.path))
    .find(
      (path) =>
        after.snapshot.file(path)?.facts.summary.flaw ?? !(after.snapshot.file(path) ?? before.snapshot.file(path)),
    );
}

/** Finds where the project defines or imports that name, as a hint for a file that only lacks the import. */
function originOf(graph: Graph, file: IndexedFile, name: string): string | undefined {
  const isRelated = (other: IndexedFile): boolean =>
    other !== file && linkingOf(other).family === linkingOf(file).family;
  const ending = new RegExp(`(?:^|[./:])${escaped(name)}$`);
  for (const other of filesUsing(graph, name).filter(isRelated).slice(0, 20)) {
    const imported = importsOf(graph, other).find(({ text }) => ending.test(text));
    if (imported) return `${other.path}:${imported.line} imports it`;
  }
  const exported = symbolsNamed(graph, name).find(
    (symbol) => isRelated(symbol.file) && symbol.definition.parent < 0 && hasTrait(graph, symbol, 'exported'),
  );
  return exported && `${exported.file.path}:${exported.definition.line} defines it`;
}

export async function undefinedNames(
  root: string,
  comparison: Comparison,
  parsed: ParsedFile,
  uses: readonly Use[],
): Promise<NameFindings> {
  const { before, after } = comparison;
  const {
    file,
    rules: { names: rules, isIgnored },
    lines,
  } = parsed;
  const isTest = file.purpose === 'test';
  const unresolved = uses.filter((use) => {
    if (use.isMember || rules.isBuiltIn(use.name, { isTest, packages: [] }) || isResolved(after, file, use))
      return false;
    const node = nodeOf(parsed, use);
    return !!node && rules.needsDefinition(node) && !isIgnored?.(lines, use.line, 'names');
  });
  if (unresolved.length === 0) return { findings: [] };

  const manifests = await manifestsAbove(new ProjectFiles(after.snapshot.tree), file.path);
  const packages = manifests.flatMap(({ name, dependencies }) => [name ?? '', ...dependencies.map((one) => one.name)]);
  const declared = new Set(rules.alsoDeclared(parsed.root));
  const wildcards = wildcardSources(after, file);
  const isUsedAsGlobal = (name: string): boolean =>
    filesUsing(before, name).some(
      (other) =>
        other.path !== file.path &&
        linkingOf(other).family === linkingOf(file).family &&
        rules.sharesGlobals?.(file.path, other.path) &&
        !other.facts.summary.flaw &&
        other.purpose !== 'generated' &&
        !wildcardSources(before, other).unknown &&
        usesIn(before, other, name).some((use) => !use.isMember && !isResolved(before, other, use)),
    );
  const { definesGlobal } = rules;
  const isExplained = async (name: string): Promise<boolean> =>
    declared.has(name) ||
    rules.isBuiltIn(name, { isTest, packages }) ||
    isUsedAsGlobal(name) ||
    (await someHolder(after, name, wildcards.files, ({ text }) => text.includes(name))) ||
    (!!definesGlobal && (await someHolder(after, name, after.snapshot.files, (other) => definesGlobal(name, other))));
  const unexplained = groupBy(unresolved, ({ name }) => name);
  for (const name of [...unexplained.keys()]) if (await isExplained(name)) unexplained.delete(name);
  if (unexplained.size === 0) return { findings: [] };

  const sibling = unreadSibling(root, comparison, file);
  const reason =
    rules.whyUndecidable?.(parsed.root, packages) ??
    (wildcards.unknown && `it imports all of ${wildcards.unknown}`) ??
    (sibling && `${sibling} was not read`);
  if (reason) return { findings: [], undecided: { names: [...unexplained.keys()], reason } };
  const findings = [...unexplained].flatMap(([name, same]) => {
    const origin = originOf(after, file, name);
    const text = origin ? `uses ${name} without importing it; ${origin}` : `uses ${name}, which is not defined`;
    return same.map(
      ({ line }): Finding => ({ check: origin ? 'imports' : 'names', ref: `${file.path}:${line}`, text }),
    );
  });
  return { findings };
}
