// Finds where Python code passes, assigns or returns a value to a place that may have its own type.
import { argumentOf, type Expression, element, UNKNOWN } from '../expression.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';
import type { Flow } from '../refactor-rules.ts';
import { typeOf } from './expressions.ts';

function flow(value: Node | undefined, expected: Expression, more?: Partial<Flow>): Flow[] {
  if (value?.type === 'list' || value?.type === 'tuple')
    return value.children.flatMap((part) => flow(part, element(expected), more));
  return value ? [{ value, expected, ...more }] : [];
}

function argumentFlows(call: Node, out: Recorder): Flow[] {
  const called = call.field('function');
  const passed = { callee: out.expression(called), calleeName: called?.text };
  return (call.field('arguments')?.children ?? []).flatMap((value, index) =>
    value.type === 'keyword_argument'
      ? flow(value.last, UNKNOWN, passed)
      : flow(value, argumentOf(passed.callee, index), passed),
  );
}

export function flowsAt(node: Node, out: Recorder): Flow[] {
  const type = node.field('type');
  switch (node.type) {
    case 'call':
      return argumentFlows(node, out);
    case 'assignment':
      if (type) return flow(node.field('right'), typeOf(type, out));
      return node.first?.type === 'attribute' ? flow(node.field('right'), out.expression(node.first)) : [];
    case 'typed_default_parameter':
      return flow(node.field('value'), typeOf(type, out));
    case 'return_statement':
      return node.first ? flow(node.first, out.expected(node.first)) : [];
    default:
      return [];
  }
}
