// Python's definitions, variables and imports.

import {
  type Expression,
  element,
  guess,
  instance,
  item,
  memberOf,
  moduleNamed,
  resultOf,
  UNKNOWN,
} from '../expression.ts';
import type { Node } from '../node.ts';
import { each, type Parameter, type Recorder, type Rules, type TypeParameter } from '../recorder.ts';
import { withTemplateRules } from '../template/uses.ts';
import { isTypeExpression, lastName, typeOf } from './expressions.ts';
import { injectedBy } from './libraries.ts';
import { declaredAs, declareOuter, findMemberUses, holderOf } from './scopes.ts';
import { templateRules } from './templates.ts';

/** Decorators that do not register a function with a framework, so only the project's own code calls it. */
const PLAIN_DECORATOR =
  /^(?:staticmethod|classmethod|property|cached_property|setter|deleter|overload|final|cache|lru_cache|wraps|(?:async)?contextmanager|dataclass|atomic|(?:login|permission|staff_member)_required|require_(?:GET|POST|safe|http_methods)|csrf_exempt|never_cache)$/;

/** A route handler named `test_connection` is not a test. `patch` is left out, since tests use the one from `mock`. */
const ROUTE_DECORATOR = /^(?:get|post|put|delete|route|api_route|api_view|action|websocket)$/;

const wrapperOf = (node: Node): Node => (node.parent?.type === 'decorated_definition' ? node.parent : node);
export const decoratorsOf = (node: Node): string[] =>
  wrapperOf(node)
    .all('decorator')
    .map(({ first }) => lastName(first?.type === 'call' ? first.field('function') : first));
const isPublic = (name: string): 'exported' | false => !name.startsWith('_') && 'exported';

function bindTarget(
  target: Node | undefined,
  value: Expression,
  out: Recorder,
  how: Parameters<Recorder['bind']>[2],
): void {
  if (target?.type === 'identifier') {
    const outer = how?.function && declaredAs(target);
    // A `global` is not bound locally, so that its uses resolve to the module's variable.
    if (outer !== 'global') out.bind(target, value, { ...how, assigned: outer === 'nonlocal' });
  } else if (target?.type === 'attribute') {
    if (target.first?.text === 'self')
      out.field(target.field('attribute'), value, { declared: how?.declared, span: how?.after });
  } else if (target && /pattern|tuple|list/.test(target.type)) {
    for (const [index, part] of target.children.entries())
      bindTarget(part, target.type === 'as_pattern_target' ? value : item(value, index), out, how);
  }
}

function parametersOf(node: Node, out: Recorder): Parameter[] {
  return (node.field('parameters')?.children ?? []).flatMap((parameter): Parameter[] => {
    if (parameter.type.endsWith('_separator')) return [];
    const pattern = parameter.type.endsWith('parameter') ? parameter.first : parameter;
    const rest = pattern?.type !== 'identifier';
    const annotation = parameter.field('type');
    return [
      {
        name: rest ? pattern?.first : pattern,
        type: annotation ? typeOf(annotation, out) : injectedBy(parameter.field('value'), out),
        optional: !!parameter.field('value'),
        rest,
      },
    ];
  });
}

function functionDefinition(node: Node, out: Recorder): void {
  const nameNode = node.field('name');
  const name = nameNode?.text ?? '';
  const decorators = decoratorsOf(node);
  const has = (pattern: RegExp): boolean => decorators.some((decorator) => pattern.test(decorator));
  const isMethod = holderOf(node)?.type === 'class_definition';
  const [isTest, isFixture] = [
    name.startsWith('test') && !has(ROUTE_DECORATOR) && holderOf(node)?.type !== 'function_definition',
    has(/^fixture$/),
  ];
  const parameters = parametersOf(node, out);
  const receiver = isMethod && !has(/^staticmethod$/) && !parameters[0]?.rest ? parameters.shift() : undefined;
  for (const parameter of isTest || isFixture ? parameters : []) {
    const provided = parameter.name && out.provided(parameter.name);
    parameter.type ??= provided;
  }
  const annotation = node.field('return_type');
  const stated = annotation && typeOf(annotation, out);
  const yields = (has(/contextmanager$/) || isFixture) && /Iterator|Generator/.test(annotation?.text ?? '');
  const value = out.function(node, { parameters, result: yields ? element(stated ?? UNKNOWN) : stated });
  const takesClass = has(/^classmethod$/) || /^__(?:new|init_subclass|class_getitem)__$/.test(name);
  out.bind(receiver?.name, takesClass ? out.selfType(node) : out.self(node), { in: node, declared: true });
  out.define(node, nameNode, 'function', {
    span: wrapperOf(node),
    value,
    traits: [
      isPublic(name),
      isMethod && /^__(?:init|new)__$/.test(name) && 'constructor',
      has(/property$/) && 'getter',
      has(/^overload$/) && 'prototype',
      isTest && 'test',
      isFixture && 'provider',
      (/^__\w+__$|^(?:setUp|tearDown|setup_|teardown_|pytest_)/.test(name) ||
        decorators.some((decorator) => !PLAIN_DECORATOR.test(decorator))) &&
        'usedImplicitly',
    ],
  });
}

/** A variable's docstring follows its assignment. */
function docstringAfter({ parent: statement }: Node): Node[] {
  const siblings = statement?.followedBy('"""') ? statement.parent?.children : undefined;
  const next = statement && siblings?.[siblings.indexOf(statement) + 1];
  return next?.first?.type === 'string' ? [next] : [];
}

function assignment(node: Node, out: Recorder): void {
  const [target, annotation, right] = [node.field('left'), node.field('type'), node.field('right')];
  const isAlias = /TypeAlias$/.test(annotation?.text ?? '');
  const holder = holderOf(node);
  const namesType = isAlias || (!holder && !annotation && isTypeExpression(right));
  const value = namesType ? typeOf(right, out) : annotation ? typeOf(annotation, out) : out.expression(right);
  if (target?.type !== 'identifier' || (holder && holder.type !== 'class_definition')) {
    bindTarget(target, value, out, { after: node, declared: annotation !== undefined, function: true });
    return;
  }
  const name = target.text;
  // A name in `__all__` is public, so it counts as used.
  if (name === '__all__') for (const entry of right?.all('string') ?? []) out.name(entry, entry.text.slice(1, -1));
  const kind = isAlias ? 'type' : holder ? 'field' : /^_*[A-Z][A-Z0-9_]+$/.test(name) ? 'constant' : 'variable';
  out.define(node, target, kind, {
    value,
    through: docstringAfter(node),
    traits: [isPublic(name), name.startsWith('__') && 'usedImplicitly'],
  });
}

/** The type parameters in `class Box[T: Item]`, or else those that `Generic[T]` lists. */
function typeParametersOf(node: Node, out: Recorder): TypeParameter[] {
  const own = node.field('type_parameters')?.children.map(({ first }) => first);
  if (own)
    return own.map((one) =>
      one?.type === 'constrained_type' ? { name: one.first?.first, bound: typeOf(one.last, out) } : { name: one },
    );
  const generic = node
    .field('superclasses')
    ?.all('subscript')
    .find(({ first }) => /^(?:Generic|Protocol)$/.test(lastName(first)));
  return generic?.fields('subscript').map((name) => ({ name, declaredElsewhere: true })) ?? [];
}

function skipNames(node: Node | undefined, out: Recorder): void {
  out.skip(node);
  for (const child of node?.children ?? []) skipNames(child, out);
}

const ownRules: Rules = {
  function_definition: functionDefinition,
  assignment,
  class_definition(node, out) {
    const name = node.field('name');
    findMemberUses(node.field('body') ?? node);
    const bases = node
      .field('superclasses')
      ?.children.filter(
        ({ type, text }) => type !== 'keyword_argument' && !/^(?:\w+\.)?(?:Generic\b|object$|ABC$)/.test(text),
      );
    const usedImplicitly =
      decoratorsOf(node).some((decorator) => !PLAIN_DECORATOR.test(decorator)) || name?.text.startsWith('Test');
    out.define(node, name, 'class', {
      span: wrapperOf(node),
      bases: bases?.map((base) => typeOf(base, out)),
      typeParameters: typeParametersOf(node, out),
      traits: [isPublic(name?.text ?? ''), usedImplicitly && 'usedImplicitly'],
    });
  },
  type_alias_statement(node, out) {
    const name = node.first?.first;
    out.define(node, name?.first ?? name, 'type', { value: typeOf(node.last, out), traits: ['exported'] });
  },
  lambda(node, out) {
    out.function(node, { parameters: parametersOf(node, out) });
    out.returns(node.field('body'));
  },
  import_statement(node, out) {
    for (const entry of node.children) {
      const [path, alias] = [(entry.field('name') ?? entry).text, entry.field('alias')];
      const [top = path] = path.split('.');
      if (!alias && top !== path) out.import(entry, moduleNamed(path));
      out.import(entry, moduleNamed(alias ? path : top), { as: alias?.text ?? top });
    }
    skipNames(node, out);
  },
  import_from_statement(node, out) {
    const module = moduleNamed(node.field('module_name')?.text ?? '');
    if (node.child('wildcard_import')) out.import(node, module, { as: '*' });
    for (const entry of node.fields('name')) {
      const name = (entry.field('name') ?? entry).first;
      out.import(entry, out.member(module, name), { as: (entry.field('alias') ?? name)?.text });
    }
    skipNames(node, out);
  },
  expression_statement(node, out) {
    // Only the text inside the quotes is marked. A whole-line comment would be attached to the definition below it.
    if (node.first?.type === 'string') for (const text of node.first.all('string_content')) out.comment(text);
  },
  decorator({ first }, out) {
    if (first?.type !== 'call') out.call(out.expression(first));
  },
  future_import_statement: skipNames,
  ...each('global_statement nonlocal_statement', (node, out) => {
    declareOuter(node);
    skipNames(node, out);
  }),
  ...each('list_comprehension set_comprehension dictionary_comprehension generator_expression', (node, out) =>
    out.scope(node),
  ),
  ...each('return_statement yield', ({ first }, out) => out.returns(first)),
  keyword_argument: ({ first }, out) => out.skip(first),
  named_expression: (node, out) =>
    bindTarget(node.first, out.expression(node.last), out, { after: node, function: true }),
  for_statement: (node, out) =>
    bindTarget(node.field('left'), element(out.expression(node.field('right'))), out, {
      after: node.field('right'),
      function: true,
    }),
  for_in_clause: (node, out) => bindTarget(node.field('left'), element(out.expression(node.field('right'))), out, {}),
  as_pattern(node, out) {
    const subject = out.expression(node.first);
    const entered = guess([resultOf(memberOf(subject, '__enter__')), subject]);
    bindTarget(node.field('alias'), node.parent?.type === 'with_item' ? entered : instance(subject), out, {
      function: true,
    });
  },
  ...each('if_statement elif_clause', (node, out) => {
    const [condition, body] = [node.field('condition'), node.field('consequence')];
    if (condition?.type === 'comparison_operator' && condition.first?.text === '__name__') out.entryPoint();
    const [tested, type] =
      condition?.field('function')?.text === 'isinstance' ? (condition.field('arguments')?.children ?? []) : [];
    if (body && tested?.type === 'identifier' && type?.type !== 'tuple')
      out.bind(tested, typeOf(type, out), { in: body });
  }),
};

export const rules = withTemplateRules(ownRules, templateRules);
