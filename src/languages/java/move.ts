// Rewrites packages and imports after a move, for Java and Kotlin. A file's package follows its folder.
import { posix } from 'node:path';
import { parentOf } from '../paths.ts';
import type { FileOutline, Importer, Move, MoveRules } from '../refactor-rules.ts';

interface Dialect {
  /** The text that ends a `package` or `import` line. */
  terminator: string;
  /** A definition that is not exported can be used only within its package. */
  hasPackageAccess: boolean;
}

const PACKAGE_LINE = /^(package[ \t]+)([\w.]+)[ \t]*;?/m;
const IMPORT_LINE = /^import[ \t]+(static[ \t]+)?([\w.*]+).*/gm;
const QUALIFIED_NAME = /(?<![\w.])\w+(?:\.(?:\w+|\*))+/g;

const isSource = ({ path }: FileOutline): boolean => /\.(?:java|kt)$/.test(path);
const qualify = (namespace: string, name: string): string => (namespace ? `${namespace}.${name}` : name);

function packageAfter(move: Move, file: FileOutline): string {
  const [old, folder] = [parentOf(file.path), parentOf(move.pathAfter(file.path))];
  if (old === folder || !isSource(file)) return file.namespace;
  const neighbour = move.filesIn(folder).find((other) => isSource(other) && move.pathAfter(other.path) === other.path);
  if (neighbour) return neighbour.namespace;
  const usual = /(?:^|\/)src\/\w+\/(?:java|kotlin)(?:\/|$)/;
  const belowRoot = (path: string): string | undefined => path.split(usual)[1]?.replaceAll('/', '.');
  if (belowRoot(old) === file.namespace && belowRoot(folder) !== undefined) return belowRoot(folder) ?? '';
  // Kotlin may omit outer packages from the path, so the folder's relative move is applied to the package.
  const parts = file.namespace.split('.').filter(Boolean);
  const left = old.split('/');
  for (const step of posix.relative(`/${old}`, `/${folder}`).split('/')) {
    if (step !== '..') parts.push(step);
    else if (parts.pop() !== left.pop()) return file.namespace;
  }
  return parts.every((part) => /^\w+$/.test(part)) ? parts.join('.') : file.namespace;
}

/** Maps old qualified names to new ones. A package is included if its whole folder moved. */
function newNames(move: Move): Map<string, string> {
  const names = new Map<string, string>();
  for (const file of move.moved.filter((one) => isSource(one) && one.namespace)) {
    const now = packageAfter(move, file);
    if (now === file.namespace) continue;
    for (const name of file.names) names.set(qualify(file.namespace, name), qualify(now, name));
    const isEmptied = move
      .filesIn(parentOf(file.path))
      .every((other) => !isSource(other) || move.pathAfter(other.path) !== other.path);
    if (isEmptied && now) names.set(`${file.namespace}.*`, `${now}.*`);
  }
  return names;
}

function rewriteQualified(file: Importer, names: ReadonlyMap<string, string>): void {
  for (const { 0: written, index: start } of file.text.matchAll(QUALIFIED_NAME)) {
    const parts = written.split('.');
    const old = parts.map((_, index) => parts.slice(0, index + 1).join('.')).find((prefix) => names.has(prefix));
    if (old && !file.isInString(start)) file.edit({ start, end: start + old.length, text: names.get(old) ?? old });
    // A module's declaration names whole packages.
    const whole = names.get(`${written}.*`);
    if (whole && /\b(?:exports|opens)\s+$/.test(file.text.slice(Math.max(0, start - 20), start)))
      file.edit({ start, end: start + written.length, text: whole.slice(0, -2) });
  }
}

/** The qualified names that the file could use without an import, and no longer can. */
function missingImports(move: Move, file: Importer, names: ReadonlyMap<string, string>, dialect: Dialect): string[] {
  const own = packageAfter(move, file);
  const imported = new Set(Array.from(file.text.matchAll(IMPORT_LINE), ({ 2: name = '' }) => names.get(name) ?? name));
  const missing = new Set<string>();
  for (const { start, name, definedIn, isTopLevel, isExported, isImport } of file.uses()) {
    const home = packageAfter(move, definedIn);
    if (home === own || (home === definedIn.namespace && own === file.namespace)) continue;
    if (dialect.hasPackageAccess && !isExported && definedIn.namespace === file.namespace)
      file.leave(start, `${name} is not public, and is now in another package`);
    const isQualified = definedIn.namespace && file.text.endsWith(`${definedIn.namespace}.`, start);
    if (!isTopLevel || isImport || isQualified || imported.has(qualify(home, name)) || imported.has(`${home}.*`))
      continue;
    if (home) missing.add(qualify(home, name));
    else file.leave(start, `${name} is in no package, so it cannot be imported`);
  }
  return [...missing].sort();
}

/** Inserts each new import before the first existing one that sorts after it. */
function addImports(file: Importer, missing: readonly string[], { terminator }: Dialect): void {
  const all = [...file.text.matchAll(IMPORT_LINE)];
  const plain = all.filter(({ 1: isStatic }) => !isStatic);
  const last = plain.at(-1) ?? all.at(-1) ?? PACKAGE_LINE.exec(file.text);
  const end = last ? last.index + last[0].length : 0;
  for (const [index, name] of missing.entries()) {
    const line = `import ${name}${terminator}`;
    const next = plain.find(({ 2: other = '' }) => other > name)?.index ?? (last ? undefined : 0);
    const gap = plain.length === 0 && index === 0 ? '\n\n' : '\n';
    file.edit(
      next === undefined ? { start: end, end, text: gap + line } : { start: next, end: next, text: `${line}\n` },
    );
  }
}

function rewritePackage(file: Importer, now: string, { terminator }: Dialect): void {
  const match = PACKAGE_LINE.exec(file.text);
  const start = match?.index ?? 0;
  const line =
    now &&
    `package ${now}${match ? match[0].slice((match[1] ?? '').length + file.namespace.length) : `${terminator}\n\n`}`;
  file.edit({ start, end: start + (match?.[0].length ?? 0), text: line });
}

export function jvmMoveRules(dialect: Dialect): MoveRules {
  return {
    usesOwnFolder: /\.getResource(?:AsStream)?\("[^/]/,
    namesOf: (file, move) =>
      file.namespace && packageAfter(move, file) !== file.namespace
        ? file.names.map((name) => qualify(file.namespace, name))
        : [],
    rewriter(move) {
      const names = newNames(move);
      return (file) => {
        const now = packageAfter(move, file);
        if (now !== file.namespace) rewritePackage(file, now, dialect);
        if (names.size > 0) rewriteQualified(file, names);
        addImports(file, missingImports(move, file, names, dialect), dialect);
      };
    },
  };
}
