// Converts the expressions and types of C and C++ for the linker.
import { type Expression, either, element, foreign, guess, instance, NOTHING, object, UNKNOWN } from '../expression.ts';
import { asFirst, asLast, literals, pathOf, typePathOf, words } from '../forms.ts';
import type { Node } from '../node.ts';
import { type ExpressionRules, each, type Recorder } from '../recorder.ts';
import { parametersOf, partsOf, typeOf } from './declarators.ts';

/** A value of one of these types is treated as the value that it points to. */
export const SMART_POINTERS = words('unique_ptr shared_ptr weak_ptr optional reference_wrapper');

function typeArgumentsOf(node: Node | undefined, out: Recorder): Expression[] {
  if (node?.type === 'qualified_identifier') return typeArgumentsOf(node.field('name'), out);
  const types = node?.field('arguments')?.children.map((type) => out.expression(type)) ?? [];
  // A container's further arguments say how it compares, hashes or allocates.
  const name = node?.field('name')?.text ?? '';
  if (/^(?:\w+_)?(?:multi)?map$/.test(name)) return types.slice(0, 2);
  return /^(?:(?:\w+_)?(?:multi)?set|vector|array|deque|list|priority_queue)$/.test(name) ? types.slice(0, 1) : types;
}

const pairOf = ([first = UNKNOWN, second = UNKNOWN]: readonly Expression[]): Expression =>
  object([
    ['first', first],
    ['second', second],
  ]);

function qualified(node: Node, out: Recorder): Expression {
  const parts = partsOf(node);
  for (let inner: Node | undefined = node; inner?.type === 'qualified_identifier'; inner = inner.field('name'))
    for (const part of inner.children) if (part.children.length > 0) out.skip(part);
  const path = node.field('scope') ? typePathOf(parts, out) : pathOf(parts, out);
  if (parts.at(-1)?.type !== 'type_identifier') return path;
  const [name, holds] = [parts.at(-1)?.text ?? '', typeArgumentsOf(node, out)];
  if (name === 'pair' && holds.length === 2) return pairOf(holds);
  // An iterator is treated as the element that it points to.
  if (!/^(?:const_)?(?:reverse_)?iterator$/.test(name)) return instance(path, ...holds);
  let container = node;
  while (container.field('name')?.type === 'qualified_identifier') container = container.field('name') ?? node;
  const collection = instance(path.operands[0] ?? UNKNOWN, ...typeArgumentsOf(container.field('scope'), out));
  return either(instance(path), element(collection));
}

function call(node: Node, out: Recorder): Expression {
  const [target, args] = [node.field('function'), node.field('arguments')?.children ?? []];
  const callee = out.expression(target);
  const givesType =
    /^(?:make_(?:unique|shared)|\w+_cast)$/.test(String(callee.label)) || SMART_POINTERS.includes(String(callee.label));
  const [type] = givesType ? typeArgumentsOf(target, out) : [];
  if (type) return String(callee.label).startsWith('make') ? out.call(type, args) : type;
  const result = out.call(callee, args);
  if (
    target?.type === 'field_expression' &&
    args.length === 0 &&
    /^(?:get|release|lock|value)$/.test(String(callee.label))
  )
    return either(result, guess([out.expression(target.field('argument'))]), result);
  return callee.label === 'move' && target?.text === 'std::move' ? out.expression(args[0]) : result;
}

/** A pointer may be indexed like an array. */
function subscript(node: Node, out: Recorder): Expression {
  const holder = out.expression(node.field('argument'));
  return either(element(holder), guess([holder]));
}

/**
 * A sum has the type of its left side, except that `char *` plus anything is unknown and a `double` on the right wins.
 */
function arithmetic({ first, last }: Node, out: Recorder): Expression {
  const left = out.expression(first);
  return left.label === 'char*' ? UNKNOWN : out.expression(last).label === 'double' ? foreign('double') : left;
}

export const expressions: ExpressionRules = {
  identifier: (node, out) => out.name(node),
  type_identifier: (node, out) => instance(out.typeName(node)),
  qualified_identifier: qualified,
  template_type: (node, out) => instance(out.typeName(node.field('name')), ...typeArgumentsOf(node, out)),
  template_function: (node, out) => out.name(node.field('name')),
  type_descriptor: (node, out) => typeOf(node, node.field('declarator'), out),
  ...each('struct_specifier class_specifier union_specifier enum_specifier', (node, out) => {
    const name = node.field('name');
    return node.field('body') ? instance(out.selfType(node)) : out.expression(name);
  }),
  ...each('primitive_type sized_type_specifier', ({ text }) =>
    foreign(/^(?:bool|char|void|double|float)$/.test(text) ? text : 'int'),
  ),
  ...literals({
    'char*': 'string_literal concatenated_string raw_string_literal',
    char: 'char_literal',
    bool: 'true false',
    int: 'sizeof_expression',
  }),
  number_literal: ({ text }) => foreign(text.includes('.') ? 'double' : 'int'),
  null: () => NOTHING,
  this: (node, out) => out.self(node),
  call_expression: call,
  field_expression(node, out) {
    const name = node.field('field');
    if (name?.type === 'qualified_identifier') return out.expression(name);
    const holder = out.expression(node.field('argument'));
    const member = out.member(holder, partsOf(name)[0]);
    // A map's entry is treated as its value.
    return name?.text === 'second' ? either(member, holder) : member;
  },
  subscript_expression: subscript,
  binary_expression: (node, out) =>
    /^(?:[<>=!]=?|&&|\|\|)$/.test(node.field('operator')?.type ?? '') ? foreign('bool') : arithmetic(node, out),
  unary_expression: (node, out) => (node.field('operator')?.type === '!' ? foreign('bool') : out.expression(node.last)),
  ...each('pointer_expression parenthesized_expression assignment_expression', asLast),
  ...each('cast_expression compound_literal_expression', asFirst),
  conditional_expression: (node, out) =>
    guess([out.expression(node.field('consequence')), out.expression(node.field('alternative'))]),
  new_expression: (node, out) => out.call(out.expression(node.field('type')), node.field('arguments')?.children ?? []),
  lambda_expression: (node, out) => out.function(node, { parameters: parametersOf(node.field('declarator'), out) }),
  field_initializer({ first, last }, out) {
    const args = last?.children ?? [];
    if (first?.type !== 'field_identifier') return out.call(out.expression(first), args);
    // The initialiser names a base class or a field. By convention, only a base class is capitalised.
    return /^[A-Z]/.test(first.text) ? out.call(out.typeName(first), args) : out.member(out.self(first), first);
  },
  // Names in a macro's body are resolved where it is expanded, and nearly always refer to the project's own code.
  preproc_arg(node, out) {
    const parameters = new Set(node.parent?.field('parameters')?.children.map(({ text }) => text));
    for (const word of node.matches(/"(?:[^"\\\n]|\\.)*"?|(?:\.|->|#)\s{0,9}\w+|\w+(?: ?\(| ?##)?/g)) {
      const [, name, bracket] = /^([a-z_]\w*) ?(\()?$/i.exec(word.text) ?? [];
      const use = name && !parameters.has(name) ? out.name(word, name) : undefined;
      if (use && bracket) out.call(use);
    }
    return UNKNOWN;
  },
};
