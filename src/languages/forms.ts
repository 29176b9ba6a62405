// Helpers that the rules of many languages share.
import { type Expression, foreign, moduleNamed, UNKNOWN } from './expression.ts';
import type { Layout, Resolver } from './language.ts';
import type { Node } from './node.ts';
import { fileNameOf, foldersAbove, joinPath } from './paths.ts';
import type { ExpressionRules, Recorder } from './recorder.ts';

export const words = (text: string): string[] => text.split(' ');

/** For a node that has the value of its first or last child, such as an expression in brackets. */
export const asFirst = ({ first }: Node, out: Recorder): Expression => out.expression(first);
export const asLast = ({ last }: Node, out: Recorder): Expression => out.expression(last);

/** Builds rules for literals, given the node types of the literals of each external type. */
export function literals(types: Record<string, string>): ExpressionRules {
  return Object.fromEntries(
    Object.entries(types).flatMap(([name, nodes]) => words(nodes).map((type) => [type, () => foreign(name)])),
  );
}

export function skipAll(node: Node | undefined, out: Recorder): void {
  out.skip(node);
  for (const child of node?.children ?? []) skipAll(child, out);
}

/** `a.b.C`, starting at the global namespace unless `from` is given. */
export function pathOf(parts: readonly Node[], out: Recorder, from: Expression = moduleNamed('')): Expression {
  return parts.slice(0, 50).reduce((holder, part) => out.member(holder, part), from);
}

/** A type's name, which namespaces or other types may qualify. */
export function typePathOf([first, ...rest]: readonly Node[], out: Recorder): Expression {
  return first ? pathOf(rest, out, out.typeName(first)) : UNKNOWN;
}

/** For `repair`: replaces the text with spaces and keeps its line breaks. */
export const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

/** For `repair`: keeps all branches of each `#if`, without the directives. */
export const allBranches = (text: string): string =>
  text.replace(/^[ \t]{0,80}#(?:if|else|elif|elseif|endif)\b.*/gm, blank);

/** The text to insert after a branch of an `#if`, so that the next branch parses when both are kept. */
function separatorAfter(branch: string): string {
  const code = branch.replace(/\/\/.*|\/\*[\s\S]*?\*\/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'|^\s*#.*/gm, ' ').trim();
  const unclosed = (opening: string, closing: string): number =>
    code.split(opening).length - code.split(closing).length;
  const [braces, brackets] = [unclosed('{', '}'), unclosed('(', ')')];
  if (braces > 0) return '}'.repeat(braces);
  if (brackets > 0) return `${')'.repeat(brackets)};`;
  if (braces < 0 || brackets < 0) return '{'.repeat(-braces) + '('.repeat(Math.max(0, -brackets));
  return /[\w)\]]$/.test(code) && !/^(?:\}\s*)?(?:if|else|while|for)\b/.test(code) ? ',' : '';
}

/**
 * For `secondRepair`: keeps all branches of each `#if`, even if they split a statement. If each branch opens a block,
 * as with two variants of an `if` header, the `#else` is replaced by a brace that closes the first.
 */
export function joinedBranches(text: string): string {
  const open: { branch: string; isDisabled: boolean }[] = [];
  let continues = false;
  const lines = text.split('\n').map((line) => {
    const [, directive, disabled] = (!continues && /^\s*#\s*(if|el|endif)(\s+0\b)?/.exec(line)) || [];
    const isHidden = continues || !!directive || !!open.at(-1)?.isDisabled || /^\s*#\s*(?:error|warning)\b/.test(line);
    continues = (continues || !!directive) && /\\\r?$/.test(line);
    const ended = directive && directive !== 'if' ? open.pop() : undefined;
    if (directive && directive !== 'endif')
      open.push({ branch: '', isDisabled: !!disabled || !!open.at(-1)?.isDisabled });
    const current = open.at(-1);
    if (current && !isHidden) current.branch += `${line}\n`;
    const separator = directive === 'el' && ended ? separatorAfter(ended.branch).slice(0, line.length) : '';
    return isHidden ? separator + blank(line.slice(separator.length)) : line;
  });
  return lines.join('\n');
}

/** For `lastResort`: keeps only the first branch of each `#if`, since the branches may not parse together. */
export function firstBranches(text: string): string {
  const open: ('kept' | 'dropped' | 'waiting')[] = [];
  let [hidden, continues] = [0, false];
  const lines = text.split('\n').map((line) => {
    const directive = continues ? undefined : /^\s*#\s*(if|el|endif)(\s+0\b)?/.exec(line);
    const isHidden = hidden > 0 || continues || !!directive;
    continues = (continues || !!directive) && /\\\r?$/.test(line);
    if (directive) {
      const last = directive[1] === 'if' ? undefined : open.pop();
      if (last && last !== 'kept') hidden--;
      const next =
        directive[1] === 'if' ? (directive[2] ? 'waiting' : 'kept') : last === 'waiting' ? 'kept' : 'dropped';
      if (directive[1] !== 'endif' && open.push(next) && next !== 'kept') hidden++;
    }
    return isHidden ? blank(line) : line;
  });
  return lines.join('\n');
}

/** For a language with namespaces whose files also include one another. The empty specifier is the global namespace. */
export function includeResolver(layout: Layout): Resolver {
  return (specifier, from) => {
    if (!specifier) return { namespace: '' };
    const file = /^[/~]/.test(specifier) ? undefined : includedFile(layout, specifier, from);
    return file ? { files: [file] } : undefined;
  };
}

/**
 * Finds an included file without knowing the search path: in a folder above the including file, or else as the only
 * file with that name.
 */
export function includedFile(layout: Layout, path: string, from: string): string | undefined {
  const near = foldersAbove(from)
    .flatMap((folder) => [joinPath(folder, path), joinPath(folder, 'include', path)])
    .find((candidate) => layout.has(candidate));
  if (near) return near;
  const tail = `/${path.replace(/^(?:\.{0,2}\/)+/, '')}`;
  const all = layout.named(fileNameOf(tail)).filter((other) => `/${other}`.endsWith(tail));
  return all.length === 1 ? all[0] : undefined;
}
