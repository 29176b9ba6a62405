// Parses the JavaScript in a component's template: expressions, event handlers and patterns that declare variables.
import { type Expression, UNKNOWN } from '../expression.ts';
import type { HostFile, Range } from '../host.ts';
import { destructure } from '../javascript/patterns.ts';
import type { Language } from '../language.ts';
import { textOf } from '../markup/scan.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';

/** A name, or a chain of members. */
const PATH = /^\s*[\p{L}_$][\p{L}\p{N}_$]*(?:[?!]?\.[\p{L}_$][\p{L}\p{N}_$]*)*\s*$/u;

export class TemplateCode {
  readonly #file: HostFile;
  readonly #language: Language;
  readonly #rewrite: (code: string) => string;

  /** `rewrite` turns the host's own syntax into the language's. It must keep every offset. */
  constructor(file: HostFile, language: Language, rewrite = (code: string): string => code) {
    this.#file = file;
    this.#language = language;
    this.#rewrite = rewrite;
  }

  /**
   * Returns the first expression in the wrapped code. `after` goes on a new line, in case the code ends in a comment.
   */
  async #parse(parent: Node, range: Range, before: string, after: string): Promise<Node | undefined> {
    const code = this.#rewrite(textOf(this.#file, range));
    if (/^\s*(?:\/\*(?:[^*]|\*(?!\/))*\*\/\s*)?$/.test(code)) return undefined;
    const root = await this.#file.embed(parent, this.#language, range, { code, wrap: [before, `\n${after}`] });
    return root?.first?.first;
  }

  async expression(parent: Node, range: Range): Promise<Node | undefined> {
    return (await this.#parse(parent, range, '[', ']'))?.first;
  }

  async statements(parent: Node, range: Range): Promise<void> {
    await this.#parse(parent, range, '()=>{', '}');
  }

  /** Reads an expression whose value the framework calls. A bare name, such as `save`, is recorded as a call here. */
  async callback(parent: Node, range: Range): Promise<void> {
    const node = await this.expression(parent, range);
    if (this.isPath(range)) this.#file.add(parent, range, (_, out) => out.call(out.expression(node)));
  }

  isPath(range: Range): boolean {
    return PATH.test(textOf(this.#file, range));
  }

  /** Declares the variables of a parameter list in the scope. `value` computes the first parameter's value. */
  async declare(scope: Node, range: Range, value?: (out: Recorder) => Expression): Promise<void> {
    const parameters = (await this.#parse(scope, range, '(', ')=>0'))?.field('parameters')?.children ?? [];
    this.#file.add(scope, range, (_, out) => {
      parameters.forEach((parameter, index) => {
        const type = parameter.field('type');
        const given = type ? out.expression(type) : index === 0 && value ? value(out) : UNKNOWN;
        destructure(parameter.field('pattern') ?? parameter, given, out, (name, part) =>
          out.bind(name, part, { in: scope }),
        );
      });
    });
  }
}
