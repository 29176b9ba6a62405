// Finds where JavaScript and TypeScript code passes, assigns or returns a value to a place that may have its own type.
import { argumentOf, type Expression, element, keyIn } from '../expression.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';
import type { Flow } from '../refactor-rules.ts';
import { keyOf } from './expressions.ts';

/** Follows the value into the parts of a literal and the branches of a condition. */
function flow(value: Node | undefined, expected: Expression, more?: Partial<Flow>): Flow[] {
  if (!value) return [];
  const inner = (part: Node | undefined, type = expected): Flow[] => flow(part, type, more);
  switch (value.type) {
    case 'parenthesized_expression':
    case 'await_expression':
    case 'jsx_expression':
    case 'spread_element':
      return inner(value.first);
    case 'ternary_expression':
      return [...inner(value.field('consequence')), ...inner(value.field('alternative'))];
    case 'binary_expression':
      return /^(?:\|\||\?\?)$/.test(value.field('operator')?.type ?? '')
        ? value.children.flatMap((one) => inner(one))
        : [];
    case 'array':
      return value.children.flatMap((part) => inner(part, element(expected)));
    case 'object': {
      const parts = value.children.flatMap((part) =>
        part.type === 'spread_element'
          ? inner(part)
          : inner(part.field('value') ?? part, keyIn(expected, keyOf(part.field('key') ?? part))),
      );
      return [{ value, expected, ...more }, ...parts];
    }
    default:
      return [{ value, expected, ...more }];
  }
}

export function flowsAt(node: Node, out: Recorder): Flow[] {
  const called = node.field('function') ?? node.field('constructor') ?? node.field('name');
  const passed = (): Partial<Flow> => ({ callee: out.expression(called), calleeName: called?.text });
  switch (node.type) {
    case 'call_expression':
    case 'new_expression':
      return (node.field('arguments')?.children ?? []).flatMap((value, index) =>
        flow(value, argumentOf(out.expression(called), index), passed()),
      );
    case 'jsx_opening_element':
    case 'jsx_self_closing_element':
      return (/^[A-Z]/.test(called?.text ?? '') ? node.all('jsx_attribute') : []).flatMap(({ first, last }) =>
        flow(last, keyIn(argumentOf(out.expression(called), 0), first?.text ?? ''), passed()),
      );
    case 'variable_declarator':
    case 'public_field_definition':
    case 'required_parameter':
      return node.field('type') ? flow(node.field('value'), out.expression(node.field('type'))) : [];
    case 'assignment_expression':
      return flow(node.field('right'), out.expression(node.field('left')));
    case 'return_statement':
      return node.first ? flow(node.first, out.expected(node.first)) : [];
    case 'arrow_function':
      return node.field('return_type') ? flow(node.last, out.expression(node.field('return_type'))) : [];
    case 'as_expression':
    case 'satisfies_expression':
      return node.last === node.first ? [] : flow(node.first, out.expression(node.last), { isCast: true });
    default:
      return [];
  }
}
