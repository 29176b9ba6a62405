// Ruby. Constants are found by name, whatever a file requires, as they are once everything is loaded.

import { type Expression, instance, memberOf, moduleNamed, UNKNOWN } from '../expression.ts';
import { skipAll, words } from '../forms.ts';
import type { Language, Layout, Resolver } from '../language.ts';
import type { Node } from '../node.ts';
import { fileNameOf, foldersAbove, joinPath, parentOf } from '../paths.ts';
import { each, type Recorder, type Rules } from '../recorder.ts';
import { withTemplateRules } from '../template/uses.ts';
import { deadCode } from './dead-code.ts';
import { argumentsOf, expressions, isStatic, parametersOf } from './expressions.ts';
import { LIBRARY } from './libraries.ts';
import { repair } from './repair.ts';
import { templateRules } from './templates.ts';

const HOOK =
  /^(?:[^a-z_].*|to_\w+|inspect|hash|eql\?|each|call|coerce|method_missing|respond_to_missing\?|included|extended|prepended|inherited|const_missing|initialize_\w+|marshal_\w+|setup|teardown|perform)$/i;
/** Any other method that is given a definition, as in `register def parse`, may call it. */
const VISIBILITY = /^(?:|private(?:_class_method)?|protected|public|module_function)$/;
/** The blocks of these methods are the body of a class, so a `def` in one defines no global function. */
const OPENS_CLASS = /^(?:on_load|(?:class|module|instance)_(?:eval|exec)|new|define)$/;
const TEST = /^(?:it|specify|test|scenario|example)$/;
const SUITE = /^(?:describe|context|feature|shared_examples(?:_for)?)$/;

const calledName = (node: Node | undefined): string =>
  node?.type === 'call' && !node.field('receiver') ? (node.field('method')?.text ?? '') : '';
const unquoted = ({ text }: Node): string => text.replace(/^[:'"]+|['"]$/g, '');

/** Methods that follow a bare `private`. */
const PRIVATE = new WeakSet<Node>();

function notePrivate({ children }: Node): void {
  let isPrivate = false;
  for (const child of children) {
    if (child.type === 'identifier' && /^(?:private|public|protected)$/.test(child.text))
      isPrivate = child.text === 'private';
    else if (isPrivate) PRIVATE.add(child);
  }
}

function typeDefinition(node: Node, out: Recorder): void {
  const written = node.field('name');
  const scope = written?.field('scope');
  const body = node.field('body');
  // Unlike a superclass, a mixin may be defined inside the type.
  const nested = new Set(body?.all('module').map((module) => module.field('name')?.text));
  const mixins = (body?.children ?? [])
    .filter((one) => /^(?:include|prepend|extend)$/.test(calledName(one)))
    .flatMap(argumentsOf);
  // The last module to be included is searched first, and the superclass last.
  const bases = [...mixins.filter(({ type }) => type !== 'self').reverse(), ...node.all('superclass')];
  out.define(node, written?.field('name') ?? written, node.type === 'class' ? 'class' : 'module', {
    bases: bases.map((base) =>
      instance(body && nested.has(base.text) ? memberOf(out.selfType(body), base.text) : out.expression(base)),
    ),
    owner: scope && out.expression(scope),
    ownerName: scope?.text.replace(/^::/, '').replaceAll('::', '.'),
    traits: ['exported'],
  });
  out.skip(written);
}

function method(node: Node, out: Recorder): void {
  const name = node.field('name');
  const text = name?.text ?? '';
  const givenTo = node.parent?.type === 'argument_list' ? calledName(node.parent.parent) : '';
  const isPrivate = PRIVATE.has(node) || givenTo === 'private';
  const isMember = !!node.within('class', 'module');
  const isInClassBlock =
    !isMember && OPENS_CLASS.test(node.within('do_block', 'block')?.parent?.field('method')?.text ?? '');
  out.define(node, name, isMember || isInClassBlock ? 'method' : 'function', {
    value: out.function(node, { parameters: parametersOf(node) }),
    traits: [
      !isPrivate && 'exported',
      isInClassBlock && 'local',
      isStatic(node) && 'static',
      text === 'initialize' && 'constructor',
      isMember && text.startsWith('test_') && 'test',
      (HOOK.test(text) || !VISIBILITY.test(givenTo)) && 'usedImplicitly',
    ],
  });
  skipAll(name, out);
}

function attributes(node: Node, called: string, out: Recorder): void {
  for (const symbol of argumentsOf(node).filter(({ type }) => type === 'simple_symbol')) {
    const name = unquoted(symbol);
    const details = {
      span: node,
      traits: [!PRIVATE.has(node) && 'exported', !!node.within('singleton_class') && 'static'],
    } as const;
    if (called !== 'attr_writer')
      out.define(symbol, symbol, 'field', {
        ...details,
        name,
        traits: [...details.traits, 'getter'],
        value: memberOf(out.self(node), `@${name}`),
      });
    if (called !== 'attr_reader') out.define(symbol, symbol, 'field', { ...details, name: `${name}=` });
  }
}

function call(node: Node, out: Recorder): void {
  const called = node.field('receiver')?.text === 'RSpec' ? (node.field('method')?.text ?? '') : calledName(node);
  const [first] = argumentsOf(node);
  if (/^attr_(?:reader|writer|accessor)$/.test(called)) attributes(node, called, out);
  else if (node.field('block') && (TEST.test(called) || (first && SUITE.test(called)))) {
    out.define(node, node.field('method'), 'test', {
      name: first ? unquoted(first) : called,
      traits: [TEST.test(called) && 'test'],
    });
  } else if (/^(?:require|require_relative|load|autoload)$/.test(called)) {
    const path = argumentsOf(node).at(-1);
    if (path?.type === 'string' && !path.child('interpolation'))
      out.import(node, moduleNamed(`${called === 'require_relative' ? './' : ''}${unquoted(path)}`));
  }
}

function assign(target: Node | undefined, value: () => Expression, node: Node, out: Recorder): void {
  if (target?.type === 'identifier') {
    const isKnown = out.isVariable(target);
    out.skip(target);
    out.bind(
      target,
      value(),
      isKnown && node.within('block', 'do_block') ? { assigned: true, after: node } : { function: true, after: node },
    );
  } else if (target?.type === 'instance_variable') out.field(target, value(), { span: node });
  else if (target?.type === 'constant') out.define(node, target, 'constant', { value: value(), traits: ['exported'] });
  else if (/^(?:left_assignment_list|destructured_\w+|rest_assignment)$/.test(target?.type ?? ''))
    for (const part of target?.children ?? []) assign(part, () => UNKNOWN, node, out);
}

const rules: Rules = {
  ...each('class module', typeDefinition),
  ...each('method singleton_method', method),
  ...each('assignment operator_assignment', (node, out) =>
    assign(node.field('left'), () => out.expression(node.field('right')), node, out),
  ),
  ...each('for exception_variable destructured_parameter', (node, out) => {
    for (const name of node.type === 'destructured_parameter' ? node.children : [node.first])
      assign(name, () => UNKNOWN, name ?? node, out);
  }),
  call,
  body_statement: notePrivate,
  alias(node, out) {
    const [name, original] = [node.field('name'), node.field('alias')];
    if (name && original && node.within('class', 'module'))
      out.define(node, name, 'method', {
        name: unquoted(name),
        value: out.member(out.self(node), original, unquoted(original)),
        traits: ['exported'],
      });
    skipAll(name, out);
  },
  binary(node, out) {
    if (
      node.children.some(
        ({ type, start, end }) => type === 'identifier' && end - start === 8 && node.text.includes('__FILE__'),
      ) &&
      node.child('global_variable')
    )
      out.entryPoint();
  },
  return: ({ first }, out) => out.returns(first?.first),
};

/** A method returns its last statement's value, which can be read only once the variables before it are known. */
const after = each('method singleton_method', (node: Node, out: Recorder) => {
  const body = node.field('body');
  out.returns(
    body?.type === 'body_statement'
      ? body.children.findLast(({ type }) => type !== 'rescue' && type !== 'ensure')
      : body,
  );
});

function resolver(layout: Layout): Resolver {
  return (specifier, from) => {
    if (!specifier) return { namespace: '' };
    const path = specifier.endsWith('.rb') ? specifier : `${specifier}.rb`;
    const near = path.startsWith('./')
      ? [joinPath(parentOf(from), path)]
      : foldersAbove(from).flatMap((folder) => ['lib', 'test', 'spec'].map((root) => joinPath(folder, root, path)));
    const elsewhere = layout.named(fileNameOf(path)).filter((other) => other.endsWith(`/lib/${path}`));
    const file = [...near, ...elsewhere].find((candidate) => layout.has(candidate));
    return file ? { files: [file] } : undefined;
  };
}

export const ruby: Language = {
  name: 'Ruby',
  files: words('.rb .rake .gemspec .ru rakefile gemfile'),
  interpreters: ['ruby', 'jruby'],
  role: 'code',
  grammar: {
    name: 'ruby',
    rules: withTemplateRules(rules, templateRules),
    expressions,
    after,
    repair,
    unoptimised: true,
  },
  codeRules: async () => (await import('./code.ts')).codeRules,
  linking: {
    family: 'ruby',
    deadCode,
    visibility: 'namespace',
    resolver,
    implicitSelf: true,
    openTypes: true,
    separateStatics: true,
    library: LIBRARY,
  },
};
