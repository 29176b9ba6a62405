// Finds where Go code passes, assigns or returns a value to a place that has its own type.
import { argumentOf, type Expression, element, instance, keyIn } from '../expression.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';
import type { Flow } from '../refactor-rules.ts';

const flow = (value: Node | undefined, expected: Expression, more?: Partial<Flow>): Flow[] =>
  value ? [{ value, expected, ...more }] : [];

function argumentFlows(call: Node, out: Recorder): Flow[] {
  const [called, args = []] = [call.field('function'), call.field('arguments')?.children];
  if (called?.text === 'append') return args.slice(1).flatMap((value) => flow(value, element(out.expression(args[0]))));
  const callee = out.expression(called);
  const passed = args.flatMap((value, index) =>
    flow(value, argumentOf(callee, index), { callee, calleeName: called?.text }),
  );
  // A conversion looks like a call.
  return args.length === 1 ? [...passed, ...flow(args[0], instance(callee), { calleeName: called?.text })] : passed;
}

function literalFlows(body: Node | undefined, type: Expression): Flow[] {
  return (body?.children ?? []).flatMap((part) => {
    const key = part.type === 'keyed_element' ? part.first?.first : undefined;
    const value = (key ? part.last : part)?.first;
    if (value?.type === 'literal_value') return literalFlows(value, element(type));
    return flow(value, key?.type === 'identifier' ? keyIn(type, key.text) : element(type));
  });
}

function resultTypes(node: Node): (Node | undefined)[] {
  const result = node.within('function_declaration', 'method_declaration', 'func_literal')?.field('result');
  if (result?.type !== 'parameter_list') return [result];
  return result.children.flatMap((one) => Array(Math.max(1, one.fields('name').length)).fill(one.field('type')));
}

export function flowsAt(node: Node, out: Recorder): Flow[] {
  const paired = (list: Node | undefined, typeAt: (index: number) => Node | undefined): Flow[] =>
    (list?.children ?? []).flatMap((value, index) => flow(value, out.expression(typeAt(index))));
  switch (node.type) {
    case 'call_expression':
      return argumentFlows(node, out);
    case 'composite_literal':
      return literalFlows(node.field('body'), out.expression(node.field('type')));
    case 'var_spec':
      return paired(node.field('value'), () => node.field('type'));
    case 'assignment_statement':
      return paired(node.field('right'), (index) => node.field('left')?.children[index]);
    case 'return_statement':
      return paired(node.first, (index) => resultTypes(node)[index]);
    case 'send_statement':
      return flow(node.field('value'), element(out.expression(node.field('channel'))));
    case 'type_assertion_expression':
      return flow(node.field('operand'), out.expression(node.field('type')), { isCast: true });
    case 'type_case':
      return node
        .fields('type')
        .flatMap((type) => flow(node.parent?.field('value'), out.expression(type), { isCast: true }));
    default:
      return [];
  }
}
