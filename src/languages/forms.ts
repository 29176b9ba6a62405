// Forms that the rules of many languages share.
import { type Expression, foreign, moduleNamed, UNKNOWN } from './expression.ts';
import type { Layout, Resolver } from './language.ts';
import type { Node } from './node.ts';
import { foldersAbove, joinPath } from './paths.ts';
import type { ExpressionRules, Recorder } from './recorder.ts';

export const words = (text: string): string[] => text.split(' ');

/** For a node that stands for its first or last child, as brackets do. */
export const asFirst = ({ first }: Node, out: Recorder): Expression => out.expression(first);
export const asLast = ({ last }: Node, out: Recorder): Expression => out.expression(last);

/** From the names of outside types to the node types of their literals. */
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

/** For `repair`: spaces in place of the text, with its line breaks. */
export const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

/** For `repair`: keeps all branches of each `#if`, without the directives. */
export const allBranches = (text: string): string =>
  text.replace(/^[ \t]{0,80}#(?:if|else|elif|elseif|endif)\b.*/gm, blank);

/** What must stand between a branch and the next, so that both can be read one after the other. */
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
 * For `secondRepair`: keeps all branches of each `#if`, though they may split a statement. Where each opens a block, as
 * two heads of one `if` do, the `#else` closes the first.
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

/** For `lastResort`: keeps the first branch of each `#if`, since branches need not each be whole. */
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

/** The file that an include means when the search path is not known: one above the includer, or the only one so named. */
export function includedFile(layout: Layout, path: string, from: string): string | undefined {
  const near = foldersAbove(from)
    .flatMap((folder) => [joinPath(folder, path), joinPath(folder, 'include', path)])
    .find((candidate) => layout.has(candidate));
  if (near) return near;
  const tail = `/${path.replace(/^(?:\.{0,2}\/)+/, '')}`;
  const all = layout.named(tail.slice(tail.lastIndexOf('/') + 1)).filter((other) => `/${other}`.endsWith(tail));
  return all.length === 1 ? all[0] : undefined;
}
