// Parameters and destructuring.
import { type Expression, guess, item, UNKNOWN } from '../expression.ts';
import type { Node } from '../node.ts';
import type { Parameter, Recorder, TypeParameter } from '../recorder.ts';

/** Calls `found` for each name in the pattern, with the part of the value that it takes. */
export function destructure(
  pattern: Node | undefined,
  value: Expression,
  out: Recorder,
  found: (name: Node, value: Expression) => void,
): void {
  if (!pattern) return;
  const { type } = pattern;
  const inner = (part: Node | undefined, partValue: Expression): void => destructure(part, partValue, out, found);
  if (type === 'identifier') found(pattern, value);
  else if (type === 'shorthand_property_identifier_pattern') found(pattern, out.member(value, pattern));
  else if (type === 'pair_pattern') {
    const key = pattern.field('key');
    inner(pattern.field('value'), key?.type === 'property_identifier' ? out.member(value, key) : UNKNOWN);
  } else if (type.endsWith('assignment_pattern')) inner(pattern.field('left'), value);
  else if (type === 'rest_pattern') inner(pattern.first, UNKNOWN);
  else if (type === 'object_pattern') for (const part of pattern.children) inner(part, value);
  else if (type === 'array_pattern')
    for (const [index, part] of pattern.children.entries()) inner(part, item(value, index));
}

export function typeParametersOf(node: Node, out: Recorder): TypeParameter[] {
  const names = (node.field('type_parameters')?.children ?? []).map((parameter) => ({
    parameter,
    name: parameter.field('name'),
  }));
  return names.map(({ parameter, name }) => {
    out.skip(name);
    const bound = parameter.field('constraint') ?? parameter.field('value');
    return { name, bound: bound && out.expression(bound.last) };
  });
}

/** Any function, method or function type. */
export function functionOf(node: Node, out: Recorder): Expression {
  const single = node.field('parameter');
  const nodes = single
    ? [single]
    : (node.field('parameters')?.children ?? []).filter(
        ({ first, type }) => first?.type !== 'this' && type !== 'decorator',
      );
  const patterns = nodes.map((parameter) => parameter.field('pattern') ?? parameter.field('left') ?? parameter);
  const parameters = nodes.map((parameter, index): Parameter => {
    const pattern = patterns[index];
    const [annotation, fallback] = [parameter.field('type'), parameter.field('value') ?? parameter.field('right')];
    const rest = pattern?.type === 'rest_pattern';
    const stated = annotation ? out.expression(annotation) : fallback && guess([out.expression(fallback)]);
    const name = rest ? pattern.first : pattern;
    if (parameter.child('accessibility_modifier') || parameter.token('readonly'))
      out.field(name, stated ?? UNKNOWN, { declared: true, span: parameter });
    if (annotation && stated) out.expect(fallback, stated);
    const optional = parameter.type === 'optional_parameter' || fallback !== undefined;
    return {
      name: name?.type === 'identifier' ? name : undefined,
      type: rest && stated ? item(stated, 0) : stated,
      optional,
      rest,
    };
  });
  const result = node.field('return_type');
  const value = out.function(node, {
    parameters,
    result: result && out.expression(result),
    typeParameters: typeParametersOf(node, out),
  });
  parameters.forEach(({ name, type }, index) => {
    if (name) return;
    destructure(patterns[index], type ?? out.parameter(node, index), out, (part, partValue) =>
      out.bind(part, partValue, { in: node }),
    );
  });
  return value;
}
