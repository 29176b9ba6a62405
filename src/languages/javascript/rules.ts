// JavaScript's definitions, variables and tests. TypeScript's annotations on them are read here too.

import type { Kind } from '../../core/definitions.ts';
import { type Expression, element, instance, isImported, NOTHING, OP, UNKNOWN } from '../expression.ts';
import type { Node } from '../node.ts';
import { each, type Recorder, type Rules } from '../recorder.ts';
import { withTemplateRules } from '../template/uses.ts';
import { isFunction, keyOf } from './expressions.ts';
import { isWrappedFunction } from './libraries.ts';
import { assignExport, exportIfDefault, exportOf, moduleRules } from './modules.ts';
import { destructure, functionOf, typeParametersOf } from './patterns.ts';
import { templateRules } from './templates.ts';

const TEST_CALL =
  /^(?:(describe|suite|context)|it|test|bench|Deno\.test)(?:\.(?:only|skip|todo|concurrent|sequential|serial|each|for|runIf|skipIf|fails|(describe)))*(?:[(`]|$)/;

/** TypeScript's grammar puts a method's decorators before it, as its siblings. */
const afterDecorators = new WeakSet<Node>();
const isDecorated = (node: Node): boolean => node.child('decorator') !== undefined || afterDecorators.has(node);

/** Defines the class and returns it as a value. A class expression takes the name of its variable. */
export function classOf(node: Node, out: Recorder): Expression {
  const declarator = node.parent?.type === 'variable_declarator' ? node.parent : undefined;
  const holder = declarator ?? node;
  const name = declarator?.field('name') ?? node.field('name');
  const { span, exported } = exportOf(declarator?.parent ?? node);
  const bases = (node.child('class_heritage')?.children ?? []).flatMap((clause) => {
    if (clause.type === 'implements_clause') return clause.children.map((type) => out.expression(type));
    const holds = clause.field('type_arguments')?.children.map((type) => out.expression(type)) ?? [];
    const base = clause.type === 'extends_clause' ? clause.field('value') : clause;
    // `extends Mixins(Paging, Sorting)` inherits from each of them.
    const mixed = /^mixins?$/i.test(base?.field('function')?.text ?? '') ? base?.field('arguments')?.children : [];
    return [...(mixed ?? []).map((one) => instance(out.expression(one))), instance(out.expression(base), ...holds)];
  });
  const traits = [exported, (isDecorated(node) || isDecorated(span)) && ('usedImplicitly' as const)];
  const details = { span, bases, typeParameters: typeParametersOf(node, out), traits };
  const value = name
    ? out.define(holder, name, 'class', details)
    : out.define(node, node, 'class', { ...details, name: span === node ? 'class' : 'default', unbound: true });
  if (node.type !== 'class') exportIfDefault(node, value, out);
  return value;
}

function variable(node: Node, out: Recorder): void {
  const [pattern, initial, annotation] = [node.field('name'), node.field('value'), node.field('type')];
  const declaration = node.parent ?? node;
  const { span, exported } = exportOf(declaration);
  const given = initial ? out.expression(initial) : NOTHING;
  if (initial?.type === 'class') return;
  const value = annotation ? out.expression(annotation) : given;
  if (annotation) out.expect(initial, value);
  const isTop = span.parent?.type === 'program' || span !== declaration;
  const isCallable = isFunction(initial) || (pattern?.type === 'identifier' && isWrappedFunction(initial));
  const kind: Kind = isCallable ? 'function' : declaration.token('const') ? 'constant' : 'variable';
  destructure(pattern, isImported(given) ? given : value, out, (name, part) => {
    if (isImported(part)) {
      out.skip(name);
      out.import(node, part, { as: name.text, exported: exported && 'also' });
    } else if (isTop || kind === 'function') {
      out.define(node, name, kind, {
        value: part,
        span: declaration.children.length > 1 ? node : span,
        traits: [exported],
      });
    } else
      out.bind(name, part, {
        declared: annotation !== undefined,
        function: declaration.type === 'variable_declaration',
      });
  });
}

/** The assignment that holds a function: this one, or the last of a chain such as `a.b = a.c = function () {}`. */
function lastOfChain(node: Node | undefined): Node | undefined {
  let last = node;
  while (last?.field('right')?.type === 'assignment_expression') last = last.field('right');
  return last?.type === 'assignment_expression' && isFunction(last.field('right')) ? last : undefined;
}

function assignment(node: Node, out: Recorder): void {
  const [left, right] = [node.field('left'), node.field('right')];
  if (left?.type === 'identifier') out.bind(left, out.expression(right), { assigned: true, after: node });
  if (left?.type !== 'member_expression' || assignExport(node, out)) return;
  if (right?.type === 'object') out.expect(right, out.expression(left));
  const [holder, name] = [left.field('object'), left.field('property')];
  const isPrototype = holder?.field('property')?.text === 'prototype';
  const owner = isPrototype ? holder.field('object') : holder;
  if (holder?.type === 'this') {
    const value = out.expression(right);
    if (name && isFunction(right))
      out.unnamedField(
        node,
        name.text,
        out.define(node, name, 'method', { value, unbound: true, traits: ['usedImplicitly'] }),
      );
    else out.field(name, value, { span: node });
  } else if (owner?.type === 'identifier') {
    const last = lastOfChain(node);
    if (!last) return;
    // A function that is assigned to an object from elsewhere is a callback, as in `socket.onclose = …`.
    const traits = [
      !isPrototype && node.within('expression_statement')?.parent?.type !== 'program' && ('usedImplicitly' as const),
    ];
    out.define(last === node ? node : left, name, 'method', {
      span: node,
      value: out.expression(last.field('right')),
      owner: out.expression(owner),
      ownerName: owner.text,
      traits,
    });
    out.skip(left);
    // The body belongs to the last name, and each other name counts as calling it.
    const original = last === node ? undefined : last.field('left')?.field('property');
    if (original) out.call(out.member(out.expression(owner), name, original.text));
  }
}

export function member(node: Node, out: Recorder): void {
  if (node.parent?.type === 'object') return;
  const name = node.field('name') ?? node.field('property');
  const [initial, annotation] = [node.field('value'), node.field('type')];
  const isMethod = node.field('parameters') !== undefined;
  const value = isMethod ? functionOf(node, out) : out.expression(annotation ?? initial);
  if (annotation) out.expect(initial, value);
  const isHidden =
    name?.type === 'private_property_identifier' || node.child('accessibility_modifier')?.text === 'private';
  out.define(node, name, isMethod || isFunction(initial) ? 'method' : 'field', {
    name: keyOf(name),
    value,
    traits: [
      !isHidden && 'exported',
      node.token('static') && 'static',

      name?.text === 'constructor' && 'constructor',
      node.token('get') && 'getter',
      node.type === 'method_signature' && 'prototype',
      (isDecorated(node) || name?.type === 'computed_property_name' || node.child('override_modifier') !== undefined) &&
        'usedImplicitly',
    ],
  });
}

export function functionDeclaration(node: Node, out: Recorder): void {
  const { span, exported } = exportOf(node);
  const traits = [exported, node.type === 'function_signature' && ('prototype' as const)];
  exportIfDefault(
    node,
    out.define(node, node.field('name'), 'function', { span, value: functionOf(node, out), traits }),
    out,
  );
}

function test(node: Node, out: Recorder): void {
  const args = node.field('arguments')?.children ?? [];
  const [title] = args;
  if ((title?.type !== 'string' && title?.type !== 'template_string') || args.length < 2) return;
  const match = TEST_CALL.exec(node.field('function')?.text.slice(0, 60) ?? '');
  if (match && args.some(isFunction))
    out.define(node, title, 'test', { name: title.text.slice(1, -1), traits: [!match[1] && !match[2] && 'test'] });
}

const ownRules: Rules = {
  ...moduleRules,
  ...each('statement_block for_statement switch_body', (node, out) => out.scope(node)),
  ...each('function_declaration generator_function_declaration', functionDeclaration),
  ...each('method_definition field_definition', member),
  class_declaration: classOf,
  class_body({ children }) {
    for (const [index, child] of children.entries())
      if (children[index - 1]?.type === 'decorator') afterDecorators.add(child);
  },
  variable_declarator: variable,
  assignment_expression: assignment,
  call_expression: test,
  decorator(node, out) {
    out.attribute(node);
    if (out.expression(node.first).op !== OP.call) out.call(out.expression(node.first));
  },
  hash_bang_line: (_node, out) => out.entryPoint(),
  jsx_closing_element: (node, out) => out.skip(node.first),
  return_statement: (node, out) => out.returns(node.first),
  arrow_function(node, out) {
    out.expression(node);
    if (node.last?.type !== 'statement_block') out.returns(node.last);
  },
  function_expression(node, out) {
    const name = node.field('name');
    const value = out.expression(node);
    // A returned function has no variable to be named after, so it is defined under its own name.
    if (node.parent?.type === 'return_statement')
      out.define(node, name, 'function', { value, traits: ['usedImplicitly'] });
    else out.skip(name);
  },
  for_in_statement(node, out) {
    const value = node.field('operator')?.type === 'of' ? element(out.expression(node.field('right'))) : UNKNOWN;
    const kind = node.field('kind')?.text;
    const how = kind === 'var' ? { function: true } : kind ? { in: node } : { assigned: true };
    destructure(node.field('left'), value, out, (name, part) => out.bind(name, part, how));
  },
  catch_clause: (node, out) =>
    destructure(node.field('parameter'), UNKNOWN, out, (name, part) => out.bind(name, part, { in: node })),
  if_statement(node, out) {
    const [condition, body] = [node.field('condition')?.first, node.field('consequence')];
    const tested = condition?.field('operator')?.type === 'instanceof' ? condition.field('left') : undefined;
    if (body && tested?.type === 'identifier')
      out.bind(tested, instance(out.expression(condition?.field('right'))), { in: body });
  },
};

export const rules = withTemplateRules(ownRules, templateRules);
