// Records what a server-side template defines: the template itself, its blocks and its macros.
//
// A template is a definition named after its file. Rendering, including or extending it is recorded as a call. Each
// template format is built from the files in this folder: `tags.ts` and `scriptlets.ts` find the code, `uses.ts`
// records renderings and helpers under the global names of `template-names.ts`, and `lookup.ts` matches a template's
// name with paths. Each programming language has a `templates.ts` that says how its code renders templates and
// registers helpers.

import type { Expression } from '../expression.ts';
import type { HostFile, Range } from '../host.ts';
import type { Node } from '../node.ts';
import { fileNameOf } from '../paths.ts';
import type { Recorder } from '../recorder.ts';
import { templateKey } from '../template-names.ts';

/** Deeper definitions are read as siblings, so that recursion over the tree cannot overflow the stack. */
const MAX_DEPTH = 100;

/** Returns the last folder and the file name of a path, for use as `Host.nameOf`. */
export const folderAndFile = (path: string): string => path.split('/').slice(-2).join('/');

/** Defines the file's template. Whatever is added below the returned node belongs to it. */
export function defineTemplate(file: HostFile): Node {
  return file.add(file.root, file.root, (node, out) => {
    const name = fileNameOf(file.name);
    const template = out.define(node, node, 'template', { name, unbound: true, traits: ['exported'] });
    out.export(templateKey(name), template);
    out.export(templateKey(`${file.name}*`), template);
  });
}

/** Tracks the nested definitions of a template while it is read from start to end. */
export class Definitions {
  readonly #file: HostFile;
  readonly #open: Node[];

  constructor(file: HostFile) {
    this.#file = file;
    this.#open = [defineTemplate(file)];
  }

  /** Returns the innermost definition at the offset. Offsets must not decrease from one call to the next. */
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
