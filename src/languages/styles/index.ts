// CSS, SCSS and Less. A rule is a section named by its selector. Mixins, functions and variables are linked by name
// across the project, since a bundler may put any sheet before another.
import { moduleNamed } from '../expression.ts';
import type { Language, Layout, Resolver } from '../language.ts';
import type { Node } from '../node.ts';
import { joinPath, parentOf } from '../paths.ts';
import type { Recorder, Rules } from '../recorder.ts';
import { errorLines, read } from './read.ts';

const MAX_NAME = 100;
const SHARED = { unbound: true, traits: ['exported', 'usedImplicitly'] } as const;

const DEFINED = /(?<=^@(?:mixin|function)\s+)[\w-]+|(?<=^\.)[\w-]+(?=\s*\()/g;
const INCLUDED = /(?<=^@include\s+(?:[\w-]+\.)?)[\w-]+(?![\w.-])|(?<=^\.)[\w-]+(?=\s*\(|\s*$)/g;
const VARIABLE = /^[$@][\w-]+(?=\s*:)/g;

function useNames(head: Node, out: Recorder, isValue: boolean): void {
  // Less variables start with `@` as at-rules do, so an `@name` at the very start is skipped.
  for (const name of head.matches(/(?<!^)[$@][\w-]+/g)) out.name(name);
  for (const name of isValue ? head.matches(/(?<=[\s:(,.])(?<!@include\s+(?:[\w-]+\.)?)[a-z][\w-]*(?=\()/g) : [])
    out.call(out.name(name));
}

const rules: Rules = {
  block(node, out) {
    const head = node.first as Node;
    const [[defined], [included]] = [head.matches(DEFINED), head.startsWith('@') ? head.matches(INCLUDED) : []];
    const title = head.text.replace(/\s+/g, ' ').trim().slice(0, MAX_NAME);
    if (defined) {
      out.define(node, head, 'function', { name: defined.text, ...SHARED });
      for (const name of head.matches(/(?<=[(,;]\s*)[$@][\w-]+/g))
        out.bind(name, out.expression(undefined), { in: node, text: name.text });
    } else if (!/^(?:@(?:if|else|each|for|while|include)\b|from$|to$|[\d.]+%)/.test(title))
      out.define(node, head, 'section', { name: title });
    if (included) out.call(out.name(included));
    if (!defined) useNames(head, out, false);
  },
  statement(node, out) {
    const head = node.first as Node;
    const [[variable], [included]] = [head.matches(VARIABLE), head.matches(INCLUDED)];
    if (/^@(?:use|forward|import)\b/.test(head.text))
      for (const path of head.matches(/(?<=["'])[\w@~./-]+(?=["'])/g)) out.import(node, moduleNamed(path.text));
    else if (included) out.call(out.name(included));
    else if (variable && node.parent?.type === 'stylesheet')
      out.define(node, head, 'variable', { name: variable.text, ...SHARED });
    else if (variable) out.bind(variable, out.expression(undefined), { in: node.parent, text: variable.text });
    useNames(head, out, true);
  },
};

function resolver(layout: Layout): Resolver {
  return (specifier, from) => {
    const path = joinPath(parentOf(from), specifier);
    const partial = path.replace(/[^/]*$/, '_$&');
    const file = [path, partial, `${path}/_index`, `${path}/index`]
      .flatMap((stem) => ['', '.scss', '.less', '.css'].map((ending) => stem + ending))
      .find((candidate) => layout.has(candidate));
    return file ? { files: [file] } : undefined;
  };
}

export const styles: Language = {
  name: 'CSS',
  files: ['.css', '.scss', '.less', '.pcss', '.postcss'],
  role: 'code',
  reader: { read, rules, expressions: {} },
  extraSyntaxErrors: errorLines,
  linking: { family: 'styles', visibility: 'namespace', resolver },
};
