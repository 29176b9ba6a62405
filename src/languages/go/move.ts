// Rewrites Go's imports after a move. A folder that moves keeps its package name. A file that moves to another folder
// joins that folder's package, so names that are now used across packages are qualified.
import { posix } from 'node:path';
import { nodesIn } from '../check-rules.ts';
import type { Node } from '../node.ts';
import { foldersAbove, joinPath, parentOf } from '../paths.ts';
import type { FileOutline, Importer, Move, MoveRules } from '../refactor-rules.ts';

const isGo = ({ path }: FileOutline): boolean => path.endsWith('.go');
const specifierOf = (spec: Node): string => spec.field('path')?.text.slice(1, -1) ?? '';
const withoutTest = (name: string): string => name.replace(/_test$/, '');

async function importPathOf(move: Move, folder: string): Promise<string | undefined> {
  const root = foldersAbove(joinPath(folder, 'go.mod')).find((outer) => move.exists(joinPath(outer, 'go.mod')));
  const text = root === undefined ? undefined : await move.textOf(joinPath(root, 'go.mod'));
  const module = text && /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
  return module && posix.join(module, posix.relative(`/${root}`, `/${folder}`));
}

/** The package that a file belongs to after the move. */
function packageAfter(move: Move, { path, namespace }: FileOutline): string {
  const folder = parentOf(move.pathAfter(path));
  if (path !== move.from || folder === parentOf(path)) return namespace;
  const name = move.filesIn(folder).find(isGo)?.namespace ?? posix.basename(folder).replace(/\W/g, '');
  return (withoutTest(name) || withoutTest(namespace)) + (namespace.endsWith('_test') ? '_test' : '');
}

async function followFolder(move: Move, file: Importer, specs: readonly Node[]): Promise<void> {
  for (const spec of specs) {
    const [old] = file.resolveBefore(specifierOf(spec))?.files ?? [];
    const literal = spec.field('path');
    if (!old || !literal || move.pathAfter(old) === old || file.resolveAfter(specifierOf(spec))) continue;
    const path = await importPathOf(move, parentOf(move.pathAfter(old)));
    const name = move.moved.find((one) => one.path === old)?.namespace;
    const alias = spec.field('name') || posix.basename(path ?? '') === name ? '' : `${name} `;
    if (path) file.edit({ start: literal.start, end: literal.end, text: `${alias}"${path}"` });
  }
}

/** `imports` collects the new imports between folders, in order to detect a cycle. */
async function followFile(
  move: Move,
  file: Importer,
  root: Node,
  specs: readonly Node[],
  imports: Set<string>,
): Promise<void> {
  const [folder, ownPackage] = [parentOf(file.newPath), packageAfter(move, file)];
  const clause = root.child('package_clause')?.first;
  if (clause && ownPackage !== file.namespace) file.edit({ start: clause.start, end: clause.end, text: ownPackage });
  const needed = new Map<string, string>();
  const dropped = new Map<string, number>();
  for (const use of file.uses()) {
    const [home, name] = [parentOf(move.pathAfter(use.definedIn.path)), packageAfter(move, use.definedIn)];
    const isOwn = home === folder && name === ownPackage;
    const line = file.text.slice(file.text.lastIndexOf('\n', use.start) + 1, use.start);
    if (!isOwn && (!use.isExported || /^func \([^)]*$/.test(line))) {
      file.leave(
        use.start,
        use.isExported
          ? 'a method must be in the package of its type'
          : `${use.name} is not exported from package ${name}`,
      );
      continue;
    }
    const written = /(\w+)\.$/.exec(line)?.[1];
    if (!use.isTopLevel || (written && !isOwn && use.definedIn.path !== move.from)) continue;
    const path = isOwn ? undefined : await importPathOf(move, home);
    const qualifier = isOwn ? '' : (specs.find((spec) => specifierOf(spec) === path)?.field('name')?.text ?? name);
    file.edit({
      start: use.start - (written ? written.length + 1 : 0),
      end: use.start,
      text: qualifier && `${qualifier}.`,
    });
    if (written) dropped.set(written, (dropped.get(written) ?? 0) + 1);
    if (!path) continue;
    if (!needed.has(path) && imports.has(`${home} ${folder}`))
      file.leave(use.start, 'the two packages now import each other');
    if (home !== folder) imports.add(`${folder} ${home}`);
    needed.set(path, name);
  }
  const added = [...needed]
    .filter(([path]) => !specs.some((spec) => specifierOf(spec) === path))
    .map(([path, name]) => (posix.basename(path) === name ? `"${path}"` : `${name} "${path}"`));
  for (const spec of specs) {
    const [old] = file.resolveBefore(specifierOf(spec))?.files ?? [];
    const name =
      spec.field('name')?.text ?? move.filesIn(parentOf(old ?? '')).find(({ path }) => path === old)?.namespace;
    if (!old || !name || needed.has(specifierOf(spec))) continue;
    const uses = nodesIn(root).filter((node) => node.text === name && /^(?:operand|package)$/.test(node.fieldName));
    if (dropped.get(name) !== uses.length) continue;
    const replacement = added.shift();
    const { start, end } = replacement || spec.parent?.type === 'import_spec_list' ? spec : (spec.parent ?? spec);
    file.edit({ start: replacement ? start : file.text.lastIndexOf('\n', start), end, text: replacement ?? '' });
  }
  const list = root.child('import_declaration')?.child('import_spec_list');
  const place = list ? list.end - 1 : (clause?.end ?? 0);
  const isOpen = list?.text.endsWith('\n)');
  const text = added.map((spec) => (isOpen ? `\t${spec}\n` : list ? `; ${spec}` : `\n\nimport ${spec}`)).join('');
  if (text) file.edit({ start: place, end: place, text });
}

export const moveRules: MoveRules = {
  usesOwnFolder: /^\/\/go:embed |"(?:\.\.?\/)*testdata\b/m,
  rewriter(move) {
    const isFile = move.moved.some((file) => file.path === move.from);
    const changesPackage =
      isFile && move.moved.some(isGo) && parentOf(move.from) !== parentOf(move.pathAfter(move.from));
    const imports = new Set<string>();
    return async (file) => {
      const mayChange = isFile
        ? changesPackage && (file.path === move.from || file.uses().length > 0)
        : file.text.includes(posix.basename(move.from));
      const root = mayChange ? await file.root() : undefined;
      if (!root) return;
      const specs = root
        .all('import_declaration')
        .flatMap((one) => nodesIn(one).filter(({ type }) => type === 'import_spec'));
      await (isFile ? followFile(move, file, root, specs, imports) : followFolder(move, file, specs));
    };
  },
};
