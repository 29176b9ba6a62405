// What a server template defines: itself, its blocks and its macros.
//
// A template is a definition named after its file, and whatever renders, includes or extends it calls it. The folders
// of the formats are built from the parts here: `tags.ts` and `scriptlets.ts` find the code, `uses.ts` records renderings
// and helpers under the global names of `template-names.ts`, and `lookup.ts` matches a template's name with paths. How a
// language's own code renders templates and registers helpers is in the `templates.ts` of that language's folder.
import type { Expression } from '../expression.ts';
import type { HostFile, Range } from '../host.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';
import { templateKey } from '../template-names.ts';

/** Deeper definitions are read as siblings, so that recursion over the tree is safe. */
const MAX_DEPTH = 100;

/** For `Host.nameOf`: the file's name with that of its folder. */
export const folderAndFile = (path: string): string => path.split('/').slice(-2).join('/');

/** Defines the template that the file is. Whatever is added below the node belongs to it. */
export function defineTemplate(file: HostFile): Node {
  return file.add(file.root, file.root, (node, out) => {
    const name = file.name.slice(file.name.lastIndexOf('/') + 1);
    const template = out.define(node, node, 'template', { name, unbound: true, traits: ['exported'] });
    out.export(templateKey(name), template);
    out.export(templateKey(`${file.name}*`), template);
  });
}

/** The definitions of a template that is read from its start to its end. */
export class Definitions {
  readonly #file: HostFile;
  readonly #open: Node[];

  constructor(file: HostFile) {
    this.#file = file;
    this.#open = [defineTemplate(file)];
  }

  /** The innermost definition at an offset that is no earlier than the last. */
  at(offset: number): Node {
    while (this.#open.length > 1 && (this.#open.at(-1) as Node).end <= offset) this.#open.pop();
    return this.#open.at(-1) as Node;
  }

  /** A `section` is rendered with its template. A `macro` runs where it is called. */
  add(kind: 'section' | 'macro', name: string, range: Range, rule?: (value: Expression, out: Recorder) => void): void {
    const parent = this.at(range.start);
    const node = this.#file.add(parent, range, (own, out) => {
      const written = own
        .matches(/^[^\n]*/g)[0]
        ?.matches(/[\p{L}\p{N}_./-]+/gu)
        .find(({ text }) => text === name);
      const value = out.define(own, written ?? own, kind, { name, traits: ['exported'] });
      rule?.(value, out);
    });
    if (this.#open.length < MAX_DEPTH) this.#open.push(node);
  }
}
