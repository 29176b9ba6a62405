// TypeScript's rules for the checks of an edit: those of JavaScript, and the fields that a typed object must have.
import { ancestorsOfNode, type CheckRules, type Field, type Literal, type LookUp } from '../check-rules.ts';
import { automaticImporter, checkRules as javascript } from '../javascript/checks.ts';
import { keyOf } from '../javascript/expressions.ts';
import type { Node } from '../node.ts';

const FUNCTIONS = [
  'function_declaration',
  'function_expression',
  'arrow_function',
  'method_definition',
  'generator_function',
  'generator_function_declaration',
];
/** Types may extend one another in a circle. */
const MAX_DEPTH = 8;

/** Strips the colon, brackets, `readonly`, and the alternatives `null` and `undefined`. */
function plainType(type: Node | undefined): Node | undefined {
  if (/^(?:type_annotation|parenthesized_type|readonly_type)$/.test(type?.type ?? '')) return plainType(type?.first);
  if (type?.type !== 'union_type') return type;
  const others = type.children.filter(({ text }) => text !== 'null' && text !== 'undefined');
  return others.length === 1 ? plainType(others[0]) : undefined;
}

const argumentOf = (type: Node | undefined, generic: RegExp): Node | undefined =>
  type?.type === 'generic_type' && generic.test(type.first?.text ?? '') ? type.last?.first : undefined;

async function declarationOf(written: Node | undefined, lookUp: LookUp): Promise<Node | undefined> {
  const type = plainType(written);
  if (type?.type === 'object_type' || type?.type === 'intersection_type') return type;
  const name = type?.type === 'generic_type' ? type.first : type;
  if (name?.type === 'nested_type_identifier') return lookUp(name.field('name'));
  return name?.type === 'type_identifier' ? lookUp(name) : undefined;
}

async function fieldsOf(declaration: Node | undefined, lookUp: LookUp, depth = 0): Promise<Field[]> {
  if (!declaration || depth > MAX_DEPTH) return [];
  const { type } = declaration;
  const parts =
    type === 'intersection_type'
      ? declaration.children
      : type === 'type_alias_declaration'
        ? declaration.fields('value')
        : (declaration.child('extends_type_clause')?.children ?? []);
  const fields = new Map<string, Field>();
  for (const part of parts)
    for (const field of await fieldsOf(await declarationOf(part, lookUp), lookUp, depth + 1))
      fields.set(field.name, field);
  const body = type === 'interface_declaration' ? declaration.field('body') : declaration;
  for (const node of body?.all('property_signature', 'method_signature') ?? []) {
    const key = node.field('name');
    const name = keyOf(key);
    if (key && key.type !== 'computed_property_name')
      fields.set(name, { name, node, isRequired: !key.followedBy('?') && !(name in {}) });
  }
  return [...fields.values()];
}

async function parameterType(callee: Node | undefined, index: number, lookUp: LookUp): Promise<Node | undefined> {
  const declaration = await lookUp(callee?.type === 'member_expression' ? callee.field('property') : callee);
  const members = declaration?.type === 'class_declaration' ? declaration.field('body')?.children : undefined;
  const held = declaration?.field('type') ? undefined : declaration?.field('value');
  const signature = members ? members.find((one) => one.field('name')?.text === 'constructor') : (held ?? declaration);
  if (signature?.token('get')) return undefined;
  const parameters = signature?.field('parameters')?.children.filter(({ first }) => first?.type !== 'this') ?? [];
  const hasRest = parameters.slice(0, index + 1).some(({ first }) => first?.type === 'rest_pattern');
  return hasRest ? undefined : parameters[index]?.field('type');
}

function resultType(holder: Node | undefined): Node | undefined {
  const stated = plainType(holder?.field('return_type'));
  return holder?.token('async') ? argumentOf(stated, /^Promise$/) : stated;
}

/** The type annotation that applies to the value's position. */
async function expectedType(value: Node, lookUp: LookUp): Promise<Node | undefined> {
  const { parent, fieldName } = value;
  switch (parent?.type) {
    case 'variable_declarator':
    case 'public_field_definition':
    case 'required_parameter':
      return parent.field('type');
    case 'satisfies_expression':
      return parent.last;
    case 'parenthesized_expression':
    case 'ternary_expression':
      return fieldName === 'condition' ? undefined : expectedType(parent, lookUp);
    case 'arrow_function':
      return resultType(parent);
    case 'return_statement':
      return resultType(parent.within(...FUNCTIONS));
    case 'array': {
      const list = plainType(await expectedType(parent, lookUp));
      return list?.type === 'array_type' ? list.first : argumentOf(list, /^(?:Readonly)?Array$/);
    }
    case 'pair': {
      const outer = parent.parent && (await declarationOf(await expectedType(parent.parent, lookUp), lookUp));
      const field = (await fieldsOf(outer, lookUp)).find(({ name }) => name === keyOf(parent.first));
      return field?.node.field('type');
    }
    case 'arguments': {
      const callee = parent.parent?.field('function') ?? parent.parent?.field('constructor');
      return parent.child('spread_element') ? undefined : parameterType(callee, parent.children.indexOf(value), lookUp);
    }
    default:
      return undefined;
  }
}

function objectLiteral(node: Node): Literal | undefined {
  const keys = node.children.map((part) => part.field('key') ?? part.field('name') ?? part);
  if (keys.some(({ type }) => type === 'spread_element' || type === 'computed_property_name')) return undefined;
  return {
    node,
    extent: ancestorsOfNode(node).find(({ type }) => !/^(?:array|pair|object|parenthesized_expression)$/.test(type)),
    named: keys.map(keyOf),
    type: async (lookUp) => declarationOf(await expectedType(node, lookUp), lookUp),
  };
}

/** The attributes of an element are the fields of its component's first parameter. */
function element(node: Node): Literal | undefined {
  const name = node.field('name');
  if (!name || /^[a-z]/.test(name.text) || node.child('jsx_expression')) return undefined;
  return {
    node,
    named: ['children', ...node.all('jsx_attribute').map(({ first }) => first?.text ?? '')],
    async type(lookUp) {
      const component = await lookUp(name);
      if (!component || component.within('program')?.text.includes('defaultProps')) return undefined;
      const stated = argumentOf(plainType(component.field('type')), /^(?:React\.)?(?:FC|FunctionComponent)$/);
      return declarationOf(stated ?? (await parameterType(name, 0, lookUp)), lookUp);
    },
  };
}

export const checkRules: CheckRules = {
  ...javascript,
  names: {
    ...javascript.names,
    // In TypeScript, even another script's globals must be declared, so only automatic imports can hide a definition.
    whyUndecidable: (_root, packages) => automaticImporter(packages),
  },
  members: { ...javascript.members, addedBy: undefined, isDynamic: false },
  fields: {
    literalAt: (node) =>
      node.type === 'object'
        ? objectLiteral(node)
        : /^jsx_(?:opening|self_closing)_element$/.test(node.type)
          ? element(node)
          : undefined,
    fieldsOf,
  },
};
