// What became of each function between two commits, by the languages' own parsers, git and edit distance.
// It shares no code with codelore's matcher.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { distance } from 'fastest-levenshtein';
import ts from 'typescript';
import { git } from '../checkout.mjs';

function pythonFunctions(files) {
  const script = fileURLToPath(new URL('functions.py', import.meta.url));
  const input = JSON.stringify(files.map(({ text }) => text));
  return JSON.parse(execFileSync('python3', ['-W', 'ignore', script], { input, maxBuffer: 1e9 }));
}

/** The syntax tree, less the function's own name, `export` and parentheses. */
function treeOf(node, name) {
  if (node === name || node.kind === ts.SyntaxKind.ExportKeyword) return '';
  const parts = [];
  ts.forEachChild(node, (child) => void parts.push(treeOf(child, name)));
  if (ts.isParenthesizedExpression(node) || ts.isParenthesizedTypeNode(node)) return parts[0];
  const own = ts.isVariableDeclarationList(node) ? node.flags & ts.NodeFlags.BlockScoped : (node.operator ?? '');
  return (
    node.text ??
    `${String.fromCharCode(256 + node.kind)}${own}${parts.filter(Boolean).join(' ')}${parts.length > 1 ? ';' : ''}`
  );
}

function typescriptFunctions({ path, text }) {
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
  const isFunction = (node) =>
    ts.isFunctionDeclaration(node) ||
    ts.isMethodDeclaration(node) ||
    ts.isAccessor(node) ||
    (node.initializer && (ts.isArrowFunction(node.initializer) || ts.isFunctionExpression(node.initializer)));
  const found = (node, scope) => {
    if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap((inner) => found(inner, scope));
    if (ts.isClassDeclaration(node) && node.name)
      return node.members.flatMap((inner) => found(inner, `${node.name.text}.`));
    if (!node.name?.text || !isFunction(node)) return [];
    const line = file.getLineAndCharacterOfPosition(node.name.getStart()).line + 1;
    return [{ name: scope + node.name.text, line, text: node.getFullText(), code: treeOf(node, node.name) }];
  };
  return file.statements.flatMap((node) => found(node, ''));
}

const parsed = new Map();

/** By `path#name`. A name that a file defines twice, as with overloads, is marked. */
function functionsAt(root, commit) {
  const files = git(root, 'ls-tree', '-r', commit, '--', 'src', 'flask')
    .split('\n')
    .map((line) => ({ oid: line.split(/\s/)[2], path: line.split('\t')[1] }))
    .filter(({ path }) => /\.(py|tsx?)$/.test(path) && !/\.test\.|testsuite/.test(path));
  const fresh = files
    .filter(({ oid }) => !parsed.has(oid))
    .map((file) => ({ ...file, text: git(root, 'cat-file', 'blob', file.oid) }));
  const lists = fresh[0]?.path.endsWith('.py') ? pythonFunctions(fresh) : fresh.map(typescriptFunctions);
  for (const [index, { oid }] of fresh.entries()) parsed.set(oid, lists[index]);
  const functions = new Map();
  for (const { oid, path } of files) {
    for (const found of parsed.get(oid)) {
      const ref = `${path}#${found.name}`;
      functions.set(ref, { ...found, ref, path, twice: functions.has(ref) });
    }
  }
  return functions;
}

const lastName = ({ name }) => name.split('.').at(-1);
const ratio = (a, b) => 1 - distance(a.code, b.code) / Math.max(a.code.length, b.code.length);

/** `unclear` where the evidence is too weak to call it either moved or gone. */
function fateOf(old, later, added, renamed) {
  const kept = later.get(old.ref);
  const at = (fate, now) =>
    now.twice
      ? { fate: 'unclear' }
      : { fate, now: now.ref, stale: now.code !== old.code, retouched: now.text !== old.text };
  if (kept) return at(kept.code === old.code ? 'unchanged' : 'changed', kept);
  const inRenamedFile = later.get(`${renamed.get(old.path)}#${old.name}`);
  if (inRenamedFile) return at('moved', inRenamedFile);
  const scored = added.map((now) => ({ now, like: ratio(old, now), namesake: lastName(now) === lastName(old) }));
  const likely = scored.filter(({ like, namesake }) => like >= (namesake ? 0.6 : 0.9));
  if (likely.length === 1) return at('moved', likely[0].now);
  return { fate: scored.some(({ like, namesake }) => namesake || like >= 0.6) ? 'unclear' : 'gone' };
}

export function fatesBetween(root, from, to) {
  const [earlier, later] = [functionsAt(root, from), functionsAt(root, to)];
  const added = [...later.values()].filter(({ ref }) => !earlier.has(ref));
  const renames = git(root, 'diff', '--name-status', '-M', '--diff-filter=R', from, to, '--', 'src', 'flask');
  const renamed = new Map(renames.split('\n').map((line) => line.split('\t').slice(1)));
  return [...earlier.values()]
    .filter(({ twice }) => !twice)
    .map((old) => ({ ref: old.ref, ...fateOf(old, later, added, renamed) }));
}
