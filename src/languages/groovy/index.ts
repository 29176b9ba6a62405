// Groovy, as Gradle's build scripts use it: tasks, functions, simple classes, and the scripts that one applies.
import { type Expression, instance, moduleNamed, UNKNOWN } from '../expression.ts';
import { asFirst, blank, includeResolver, literals, pathOf, skipAll } from '../forms.ts';
import { JVM } from '../java/library.ts';
import type { Language } from '../language.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Recorder, type Rules } from '../recorder.ts';

const argumentsOf = (node: Node): readonly Node[] => node.field('args')?.children ?? [];
const isMember = ({ parent }: Node): boolean => parent?.parent?.type === 'class_definition';
const typeOf = (node: Node | undefined, out: Recorder): Expression | undefined =>
  node?.type === 'identifier' ? instance(out.typeName(node)) : undefined;
const isPrivate = (node: Node): boolean => node.child('access_modifier')?.text === 'private';

function functionDefinition(node: Node, out: Recorder): void {
  const name = node.field('function');
  const parameters = (node.field('parameters')?.all('parameter') ?? []).map((one) => ({
    name: one.field('name'),
    type: typeOf(one.field('type'), out) ?? UNKNOWN,
    optional: !!one.field('value'),
  }));
  const annotations = node.all('annotation').map(({ text }) => text);
  const isTest = name?.type === 'quoted_identifier' || annotations.includes('@Test');
  out.define(node, name, 'function', {
    name: name?.text.replace(/^['"]|['"]$/g, ''),
    value: out.function(node, { parameters, result: typeOf(node.field('type'), out) }),
    // A script's functions are private to it.
    traits: [
      isMember(node) ? !isPrivate(node) && 'exported' : 'local',
      isMember(node) && name?.text === node.parent?.parent?.field('name')?.text && 'constructor',
      isTest && 'test',
      annotations.length > 0 && 'usedImplicitly',
    ],
  });
  out.skip(name);
}

function defineTask(node: Node, name: Node | undefined, out: Recorder): void {
  out.define(node, name, 'function', {
    name: name?.text.replace(/^['"]|['"]$/g, ''),
    traits: ['usedImplicitly', 'local'],
  });
  out.skip(name);
}

function command(node: Node, out: Recorder): void {
  const [called, [first]] = [node.field('function'), argumentsOf(node)];
  const text = called && called.end - called.start < 20 ? called.text : '';
  if (/^tasks\.(?:register|create)$/.test(text) && first?.type === 'string') defineTask(node, first, out);
  else if (text === 'task' && first) defineTask(node, first.field('function') ?? first, out);
  else if (text === 'apply' && first?.field('key')?.text === 'from') {
    const path = /[\w./-]{1,200}\.gradle\b/.exec(first.text.slice(0, 400).replace(/\$\{[^}]*\}|\$[\w.]+/g, ''))?.[0];
    if (path) out.import(node, moduleNamed(`./${path.replace(/^\//, '')}`));
  }
}

/** `task build { }` is often parsed as a lone word, then a call. */
function statements({ children }: Node, out: Recorder): void {
  for (const [index, word] of children.entries()) {
    const next = children[index + 1];
    if (word.type === 'identifier' && word.text === 'task' && next?.startLine === word.startLine)
      defineTask(next, next.field('function') ?? next, out);
  }
}

const rules: Rules = {
  ...each('function_definition function_declaration', functionDefinition),
  ...each('function_call juxt_function_call', command),
  source_file: statements,
  closure(node, out) {
    if (node.parent?.type !== 'class_definition') out.scope(node);
    statements(node, out);
  },
  class_definition(node, out) {
    const base = typeOf(node.field('superclass'), out);
    out.define(node, node.field('name'), node.token('interface') ? 'interface' : 'class', {
      bases: base && [base],
      traits: ['exported'],
    });
  },
  declaration(node, out) {
    const value = typeOf(node.field('type'), out) ?? out.expression(node.field('value'));
    if (isMember(node))
      out.define(node, node.field('name'), 'field', { value, traits: [!isPrivate(node) && 'exported'] });
    else out.bind(node.field('name'), value, { after: node });
  },
  parameter(node, out) {
    if (node.parent?.parent?.type === 'closure')
      out.bind(node.field('name'), typeOf(node.field('type'), out) ?? UNKNOWN);
  },
  for_in_loop: (node, out) => out.bind(node.field('variable'), UNKNOWN, { in: node }),
  map_item: (node, out) => out.skip(node.field('key')),
  groovy_package(node, out) {
    out.namespace(node.parent ?? node, node.first?.text ?? '');
    skipAll(node, out);
  },
  groovy_import(node, out) {
    const path = node.field('import')?.children ?? [];
    out.import(node, pathOf(path, out), {
      as: node.child('wildcard_import') ? '*' : (node.field('import_alias') ?? path.at(-1))?.text,
    });
    skipAll(node, out);
  },
  return: ({ first }, out) => out.returns(first),
};

const expressions: ExpressionRules = {
  identifier: (node, out) => out.name(node),
  dotted_identifier(node, out) {
    const [first, ...rest] = node.children;
    return node.token('this') ? pathOf(node.children, out, out.self(node)) : pathOf(rest, out, out.expression(first));
  },
  ...each('function_call juxt_function_call', (node, out) =>
    out.call(out.expression(node.field('function')), argumentsOf(node)),
  ),
  ...each('unary_op parenthesized_expression', asFirst),
  ...literals({ String: 'string', int: 'number_literal' }),
};

/** The grammar lacks constructors, `implements` and `throws`, and treats what follows a doc comment as part of it. */
function repair(text: string): string {
  const classes = new Set(text.match(/(?<=\bclass )\w+/g));
  return text
    .replace(/ {4}([A-Z]\w{0,80})(?=\([^()\n]{0,200}\) *\{)/g, (head, name: string) =>
      classes.has(name) ? `def ${name}` : head,
    )
    .replace(/\b(?:implements|throws) [\w.<>, ]{1,200}(?=\{)/g, blank)
    .replace(/\/\*\*(?!\/)/g, '/* ');
}

export const groovy: Language = {
  name: 'Groovy',
  files: ['.gradle', '.groovy'],
  interpreters: ['groovy'],
  role: 'code',
  grammar: { name: 'groovy', rules, expressions, prepare: repair, repair, unoptimised: true },
  linking: { ...JVM, resolver: includeResolver },
};
