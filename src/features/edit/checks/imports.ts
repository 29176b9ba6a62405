// Finds broken imports: of a missing file, of a missing name, or of a package that no manifest declares.

import { readdirSync } from 'node:fs';
import { posix } from 'node:path';
import type { ImportRules } from '../../../ecosystems/ecosystem.ts';
import type { Manifest } from '../../../ecosystems/manifest.ts';
import { manifestsAbove } from '../../../ecosystems/manifests.ts';
import { ProjectFiles } from '../../../ecosystems/project-files.ts';
import { ECOSYSTEMS } from '../../../ecosystems/registry.ts';
import { type Graph, linkingOf } from '../../../engine/graph/graph.ts';
import { importsOf, type ResolvedImport } from '../../../engine/graph/imports.ts';
import { nameFilter } from '../../../engine/graph/occurrences.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { OP } from '../../../languages/expression.ts';
import { confine, fileName, folderOf } from '../../../platform/workspace/paths.ts';
import type { Finding } from '../result.ts';
import type { SyntaxTrees } from './syntax-trees.ts';

/** A generated, ignored or binary file is in no snapshot, but may be imported. `gone` are paths that the edit removes. */
function isOnDisk(root: string, from: string, specifier: string, gone: ReadonlySet<string>): boolean {
  const dots = /^\.+(?=\w|$)/.exec(specifier)?.[0];
  const relative = dots ? '../'.repeat(dots.length - 1) + specifier.slice(dots.length).replaceAll('.', '/') : specifier;
  const path = posix.join(folderOf(from), relative.replace(/\?.*/, ''));
  if (path.startsWith('..')) return true;
  const stem = fileName(path).replace(/\.[cm]?jsx?$/, '');
  try {
    const names = readdirSync(confine(root, folderOf(path)).absolute);
    return names.some((name) => `${name}.`.startsWith(`${stem}.`) && !gone.has(posix.join(folderOf(path), name)));
  } catch {
    return false;
  }
}

/** Whether the name appears nowhere in the module's files, and is not the name of a submodule. */
export async function moduleLacks(
  root: string,
  graph: Graph,
  files: readonly IndexedFile[],
  name: string,
  gone: ReadonlySet<string> = new Set(),
): Promise<boolean> {
  const isOpen = (other: IndexedFile): boolean =>
    !other.language.linking ||
    !!other.facts.summary.flaw ||
    graph.links(other).stored.imports.some(({ wildcard }) => wildcard);
  if (!files[0] || name === 'default' || /^__\w+__$/.test(name) || files.some(isOpen)) return false;
  const texts = [...(await graph.snapshot.sources(files)).values()].map(({ text }) => text);
  const mayHold = (text: string): boolean =>
    text.split(/[^\p{L}\p{N}_$]+/u).includes(name) ||
    /^def __getattr__|\bmodule\.exports\b|^export =|\bglobals\(\)|^[\w:]+!/m.test(text);
  return !texts.some(mayHold) && !isOnDisk(root, files[0].path, `./${name}`, gone);
}

/** Returns the imported name if the import asks a project module for a name that the linker cannot find. */
function unresolvedName(graph: Graph, file: IndexedFile, { expressionId }: ResolvedImport): string | undefined {
  const links = graph.links(file);
  const name = links.op(expressionId) === OP.member ? links.name(expressionId) : '';
  if (!name || graph.evaluate(file, expressionId).some(({ kind }) => kind !== 'foreign')) return undefined;
  const holder = graph.evaluate(file, links.operands(expressionId)[0]);
  return holder.length > 0 && holder.every(({ kind }) => kind === 'module') ? name : undefined;
}

interface Edit {
  before: Graph;
  /** The paths that it removes. */
  gone: ReadonlySet<string>;
  /** Whether the edit added the import with this text. */
  isNew(text: string): boolean;
}

/**
 * Whether files under the manifest import the package already. Then it is either supplied in a way that is not read
 * here, as by another package, or its absence is not the edit's mistake.
 */
function isInUse(graph: Graph, rules: ImportRules, wanted: string, manifest: Manifest): boolean {
  const namesIn = nameFilter([wanted]);
  const folder = folderOf(manifest.path);
  return graph.files.some(
    (file) =>
      (!folder || file.path.startsWith(`${folder}/`)) &&
      linkingOf(file).family === rules.family &&
      namesIn(file).length > 0 &&
      importsOf(graph, file).some(({ resolved, specifier }) => !resolved && rules.packageOf(specifier) === wanted),
  );
}

/** Without `edit`, all of the file's imports are looked at. */
export async function importFindings(
  root: string,
  graph: Graph,
  file: IndexedFile,
  trees: SyntaxTrees,
  edit?: Edit,
): Promise<Finding[]> {
  const { isNew = () => true, gone = new Set<string>() } = edit ?? {};
  const owner = ECOSYSTEMS.find(({ imports }) => imports?.family === linkingOf(file).family);
  const rules = owner?.imports;
  if (!graph.links(file).stored.imports.some(({ text }) => isNew(text))) return [];
  const findings = new Map<string, Finding>();
  let manifests: Manifest[] | undefined;
  for (const imported of importsOf(graph, file).filter(({ text }) => isNew(text))) {
    const { specifier, line, resolved, files } = imported;
    const report = (check: Finding['check'], text: string): unknown =>
      findings.has(text) || findings.set(text, { check, ref: `${file.path}:${line}`, text });
    if (resolved || graph.resolve(specifier, file)) {
      const name = unresolvedName(graph, file, imported);
      if (name && (await moduleLacks(root, graph, files, name, gone))) report('imports', `${specifier} has no ${name}`);
    } else if (rules?.isRelative(specifier)) {
      if (specifier.startsWith('.') && !isOnDisk(root, file.path, specifier, gone))
        report('imports', `${specifier} leads to no file`);
    } else {
      const wanted = rules?.packageOf(specifier);
      // An alias may lead to an image or a font, which is not in the graph.
      const isAsset = (): boolean => graph.snapshot.skipped.some(({ path }) => fileName(path) === fileName(specifier));
      if (!rules || !wanted || (/\/.*\./.test(specifier) && isAsset())) continue;
      manifests ??= (await manifestsAbove(new ProjectFiles(graph.snapshot.tree), file.path)).filter(
        ({ ecosystem }) => ecosystem === owner?.name,
      );
      const declared = manifests.flatMap(({ dependencies }) => dependencies.map(({ name }) => name));
      const isOwn = manifests.some(({ name }) => name && `${wanted}/`.startsWith(`${name}/`));
      if (isOwn) report('imports', `${specifier} leads to no file`);
      if (isOwn || !manifests[0] || declared.some((name) => rules.provides(name, wanted))) continue;
      if (edit && isInUse(edit.before, rules, wanted, manifests[0])) continue;
      const parsed = await trees.of(graph, file);
      if (parsed?.rules.needsNoPackage?.(parsed.root, line)) continue;
      const names = new Set(manifests.map(({ path }) => fileName(path)));
      report('packages', `${wanted} is not declared in ${[...names].join(' or ')}`);
    }
  }
  return [...findings.values()];
}
