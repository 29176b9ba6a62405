// Reads Angular's template expressions. They are parsed as TypeScript after their pipes are removed.
import { TemplateCode } from '../component/template-code.ts';
import { type Expression, element, UNKNOWN } from '../expression.ts';
import type { HostFile, Range } from '../host.ts';
import { textOf } from '../markup/scan.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';
import { typescript } from '../typescript/index.ts';
import { pipeName, transformName } from './names.ts';

export type DeferredValue = (out: Recorder) => Expression;

const TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\|\||\?\?|\?\.|\|\s*([\w$]+)|\bthis\.|[?:,;()[\]{}]/g;

/** Words that TypeScript reserves and a template may use as names. */
const RESERVED = /\b(?:class|default|delete|new|switch|case|export|import|return|continue|function)\b/g;

/** Blanks each pipe's name and puts `|` before its arguments, so `a | slice:1` becomes `a         |1`. */
function withoutPipes(code: string): { code: string; pipes: { name: string; end: number }[] } {
  const pipes: { name: string; end: number }[] = [];
  const outer: (typeof level)[] = [];
  let level = { inPipe: false, conditions: 0 };
  const rewritten = code.replace(TOKEN, (token, name: string | undefined, index: number) => {
    if (name) {
      pipes.push({ name, end: index + token.length });
      level = { inPipe: true, conditions: 0 };
    }
    if (name || token === 'this.') return token.replace(/./g, ' ');
    if (token === '?') level.conditions++;
    else if (token === ':' && level.conditions > 0) level.conditions--;
    else if (token === ':' && level.inPipe) return '|';
    else if (token === ',' || token === ';') level.inPipe = false;
    else if ('([{'.includes(token)) {
      outer.push(level);
      level = { inPipe: false, conditions: 0 };
    } else if (')]}'.includes(token)) level = outer.pop() ?? level;
    return token;
  });
  return { code: rewritten, pipes };
}

export class Expressions {
  readonly #file: HostFile;
  readonly code: TemplateCode;

  constructor(file: HostFile) {
    this.#file = file;
    this.code = new TemplateCode(file, typescript, (code) =>
      withoutPipes(code).code.replace(RESERVED, (word) => '_'.repeat(word.length)),
    );
  }

  async read(parent: Node, range: Range): Promise<DeferredValue> {
    const node = await this.code.expression(parent, range);
    const { pipes } = withoutPipes(textOf(this.#file, range));
    for (const { name, end } of pipes) {
      this.#file.add(parent, { start: range.start + end - name.length, end: range.start + end }, (pipe, out) => {
        out.call(out.name(pipe, transformName(name)));
        out.call(out.name(pipe, pipeName(name)));
      });
    }
    // `async` yields the value that an observable emits. The result of any other pipe is unknown.
    if (pipes.some(({ name }) => name !== 'async')) return () => UNKNOWN;
    return (out) => (pipes.length > 0 ? element(out.expression(node)) : out.expression(node));
  }

  /** Reads each `{{ }}` in a text, such as an attribute's value. */
  async readInterpolations(parent: Node, range: Range): Promise<void> {
    for (const { 0: found, index } of textOf(this.#file, range).matchAll(/\{\{(?:(?!\{\{)[\s\S])*?\}\}/g))
      await this.read(parent, { start: range.start + index + 2, end: range.start + index + found.length - 2 });
  }

  /** Reads an attribute's value as its name requires: `(event)` holds statements, and `[property]` an expression. */
  async readBinding(parent: Node, name: string, value: Range): Promise<void> {
    if (/^(?:\(|on-)/.test(name)) await this.code.statements(parent, value);
    else if (/^(?:\[|bind(?:on)?-)/.test(name)) await this.read(parent, value);
    else await this.readInterpolations(parent, value);
  }
}
