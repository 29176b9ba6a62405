// Rewrites Python's imports after a move. A relative import stays relative if both modules are in one package.
import { posix } from 'node:path';
import { nodesIn } from '../check-rules.ts';
import type { Node } from '../node.ts';
import { foldersAbove, joinPath, parentOf } from '../paths.ts';
import type { Importer, Move, MoveRules } from '../refactor-rules.ts';

/** A module's path before and after the move, without the extension. */
interface Located {
  old: string;
  now: string;
  file?: string;
}

const moduleOf = (path: string): string => path.replace(/(?:(?:^|\/)__init__)?\.py[iw]?$/, '');
const below = (specifier: string, name: string): string =>
  (specifier.endsWith('.') ? specifier : `${specifier}.`) + name;
const dotted = (path: string): string => path.replaceAll('/', '.');

function locate(move: Move, importer: Importer, specifier: string): Located | undefined {
  const module = importer.resolveBefore(specifier);
  const file = module?.files?.[0];
  if (file) return { old: moduleOf(file), now: moduleOf(move.pathAfter(file)), file };
  if (!module) return undefined;
  // The module has no file, so it is a folder without `__init__.py`.
  const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
  const path = specifier.slice(dots).replaceAll('.', '/');
  const inMoved = move.moved
    .flatMap((one) => foldersAbove(one.path))
    .find((folder) => `/${folder}`.endsWith(`/${path}`));
  const old = dots > 0 ? joinPath(parentOf(importer.path), '../'.repeat(dots - 1), path) : (inMoved ?? path);
  return { old, now: move.pathAfter(old) };
}

/** The folder that holds the outermost package around the module. */
function sourceRoot(module: string, has: (path: string) => boolean): string {
  const packages = [module, ...foldersAbove(module)].filter((folder) => folder && has(joinPath(folder, '__init__.py')));
  return parentOf(packages.at(-1) ?? module);
}

/** Writes the import of the module at `path` in the style of `written`, which named the module at `old`. */
function spell(move: Move, importer: Importer, written: string, old: string, path: string): string {
  const within = (root: string): string => dotted(posix.relative(`/${root}`, `/${path}`));
  const holds = (root: string): boolean => !root || `${path}/`.startsWith(`${root}/`);
  if (written.startsWith('.')) {
    const folders = foldersAbove(importer.newPath);
    const level = folders.findIndex(holds);
    const isInPackage = folders.slice(level).some((folder) => move.exists(joinPath(folder, '__init__.py')));
    const hadPackage = foldersAbove(importer.path).some((folder) => move.existed(joinPath(folder, '__init__.py')));
    if (isInPackage || (!hadPackage && folders[level])) return '.'.repeat(level + 1) + within(folders[level] ?? '');
  } else if (`.${dotted(old)}`.endsWith(`.${written}`)) {
    const root = old.slice(0, Math.max(0, old.length - written.length - 1));
    if (holds(root)) return within(root);
  }
  return within(sourceRoot(path, move.exists));
}

function rewriteFrom(move: Move, file: Importer, statement: Node): void {
  const source = statement.field('module_name');
  const module = source && locate(move, file, source.text);
  if (!source || !module) return;
  const entries = statement.fields('name');
  const isSame = module.now === module.old && (file.newPath === file.path || !source.text.startsWith('.'));
  const specifier = isSame ? source.text : spell(move, file, source.text, module.old, module.now);
  // An imported name may itself be a module that has left this package or been renamed.
  const separate = new Map<Node, string>();
  for (const entry of entries) {
    const name = (entry.field('name') ?? entry).text;
    const inner = locate(move, file, below(source.text, name));
    if (!inner || inner.now === joinPath(module.now, name)) continue;
    if (inner.file && !file.importedOn(entry.startLine).includes(inner.file)) continue;
    const [newName, local] = [posix.basename(inner.now), entry.field('alias')?.text ?? name];
    const imported = newName === local && !entry.field('alias') ? newName : `${newName} as ${local}`;
    const holder = spell(move, file, source.text, module.old, parentOf(inner.now));
    if (holder === specifier) file.edit({ start: entry.start, end: entry.end, text: imported });
    else separate.set(entry, holder ? `from ${holder} import ${imported}` : `import ${imported}`);
  }
  const lead = file.text.slice(file.text.lastIndexOf('\n', statement.start) + 1, statement.start);
  const added = [...separate.values()].join(lead.trim() ? '; ' : `\n${lead}`);
  if (separate.size > 0 && separate.size === entries.length) {
    file.edit({ start: statement.start, end: statement.end, text: added });
    return;
  }
  if (added)
    file.edit({ start: statement.start, end: statement.start, text: added + (lead.trim() ? '; ' : `\n${lead}`) });
  if (specifier !== source.text) file.edit({ start: source.start, end: source.end, text: specifier });
  const lastKept = entries.findLastIndex((entry) => !separate.has(entry));
  for (const [index, entry] of entries.entries()) {
    if (!separate.has(entry)) continue;
    const [start, end] =
      index < lastKept ? [entry.start, entries[index + 1]?.start] : [entries[index - 1]?.end, entry.end];
    file.edit({ start: start ?? entry.start, end: end ?? entry.end, text: '' });
  }
}

/** Rewrites `import shop.cart`, and each `shop.cart` in the code that follows. */
function rewritePlain(move: Move, file: Importer, nodes: readonly Node[]): void {
  const renamed = (written: string): string | undefined => {
    const module = locate(move, file, written);
    return module && module.now !== module.old ? spell(move, file, written, module.old, module.now) : undefined;
  };
  const topOf = (name: string): string => name.split('.')[0] ?? name;
  const entries = nodes.filter(({ type }) => type === 'import_statement').flatMap(({ children }) => children);
  const written = new Set(entries.filter(({ type }) => type === 'dotted_name').map(({ text }) => text));
  const tops = new Set([...written].map(topOf));
  const stillUsed = new Set<string>();
  for (const node of nodes) {
    if (node.type !== 'identifier' || !tops.has(node.text) || node.parent?.type === 'dotted_name') continue;
    const chain: Node[] = [];
    for (let part = node; part.fieldName === 'object' && part.parent; part = part.parent) chain.push(part.parent);
    const longest = chain.findLast(({ text }) => /^[\w.]+$/.test(text) && file.resolveBefore(text));
    const text = longest && renamed(longest.text);
    // If the module is not imported, the name may be an attribute of the package that merely has the same name.
    const isImported =
      longest &&
      [...written].some(
        (name) => `${name}.`.startsWith(`${longest.text}.`) || (longest.text.startsWith(`${name}.`) && renamed(name)),
      );
    if (longest && text && isImported) file.edit({ start: longest.start, end: longest.end, text });
    else if (longest && text) file.leave(longest.start, `it may be the module that is now ${text}`);
    else if (node.fieldName !== 'attribute') stillUsed.add(node.text);
  }
  for (const entry of entries) {
    const name = entry.field('name') ?? entry;
    const fresh = renamed(name.text);
    if (!fresh) continue;
    const top = topOf(name.text);
    const losesTop = name === entry && topOf(fresh) !== top && (stillUsed.has(top) || top === name.text);
    // Keep the name that the code uses bound, either to the module itself or to the package that it has left.
    const kept = renamed(top) ? `${renamed(top)} as ${top}` : top;
    const text = !losesTop ? fresh : top === name.text && !usesBelow(nodes, top, file) ? kept : `${kept}, ${fresh}`;
    file.edit({ start: name.start, end: name.end, text });
  }
}

/** Whether the code reaches a module through that package's name. */
function usesBelow(nodes: readonly Node[], top: string, file: Importer): boolean {
  return nodes.some((node) => node.type === 'attribute' && node.first?.text === top && !!file.resolveBefore(node.text));
}

export const moveRules: MoveRules = {
  usesOwnFolder: /\b__(?:file|package)__\b|\b(?:Flask|Blueprint)\(.*__name__/,
  namesOf({ path }, move) {
    const module = moduleOf(path);
    const name = dotted(posix.relative(`/${sourceRoot(module, move.existed)}`, `/${module}`));
    return name.includes('.') ? [name] : [];
  },
  rewriter(move) {
    const name = posix.basename(moduleOf(move.from));
    return async (file) => {
      const mayChange = file.newPath !== file.path || file.text.includes(name) || move.from.endsWith('__init__.py');
      const root = mayChange ? await file.root() : undefined;
      const nodes = root ? nodesIn(root) : [];
      for (const node of nodes) if (node.type === 'import_from_statement') rewriteFrom(move, file, node);
      rewritePlain(move, file, nodes);
    };
  },
};
