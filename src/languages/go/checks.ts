// Go's rules for the checks of an edit. A literal with keys may omit any field, so only literals without keys are
// checked for missing fields.
import { type CheckRules, type Field, type Literal, type LookUp, nodesIn, wordSet } from '../check-rules.ts';
import type { Node } from '../node.ts';
import { parentOf } from '../paths.ts';

const PREDECLARED = wordSet(`
  _ any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string uint uint8
  uint16 uint32 uint64 uintptr iota append cap clear close complex copy delete imag len make max min new panic print
  println real recover nil true false`);

/** A package need not be named after its path. If an import's likely name is never used, it has a different one. */
function hasImportOfUnknownName(root: Node): boolean {
  return root
    .all('import_declaration')
    .flatMap((declaration) => nodesIn(declaration))
    .filter((node) => node.type === 'import_spec' && !node.field('name'))
    .some(({ text }) => {
      const name = /([\w.-]+?)(?:[/.]v\d+)?["`]$/.exec(text)?.[1]?.replace(/^go-|[-.]go$/g, '') ?? '';
      const isStandard = !/^.[^/]*\./.test(text) && !/[-_]/.test(name);
      return !isStandard && !(/^\w+$/.test(name) && new RegExp(`(?<![\\w./])${name}\\.\\w`).test(root.text));
    });
}

function needsDefinition(name: Node): boolean {
  const { parent, fieldName } = name;
  if (parent?.parent?.type === 'keyed_element' && parent.parent.first === parent) return false;
  const isQualifier = fieldName === 'package' || (fieldName === 'operand' && parent?.type === 'selector_expression');
  const root = name.within('source_file');
  return !(isQualifier && root && hasImportOfUnknownName(root));
}

/** The type that a literal states, or that the literal around it states for its elements. */
async function typeOf(body: Node, lookUp: LookUp): Promise<Node | undefined> {
  const outer = body.parent?.type === 'composite_literal' ? undefined : body.within('literal_value');
  if (!outer) return declarationOf(body.parent?.field('type'), lookUp);
  const declared = await typeOf(outer, lookUp);
  const collection = declared?.type === 'type_spec' ? declared.field('type') : declared;
  if (!collection || !/^(?:slice|array|implicit_length_array|map)_type$/.test(collection.type)) return undefined;
  const isKey = body.parent?.parent?.type === 'keyed_element' && body.parent.parent.first === body.parent;
  return declarationOf(isKey ? collection.first : collection.last, lookUp);
}

async function declarationOf(type: Node | undefined, lookUp: LookUp): Promise<Node | undefined> {
  if (type?.type === 'pointer_type' || type?.type === 'generic_type') return declarationOf(type.first, lookUp);
  if (type?.type === 'qualified_type') return lookUp(type.field('name'));
  return type?.type === 'type_identifier' ? lookUp(type) : type;
}

function literalAt(node: Node): Literal | undefined {
  if (node.type !== 'literal_value' || !node.first || node.child('keyed_element')) return undefined;
  return {
    node,
    extent: node.within('composite_literal'),
    named: [],
    positional: node.children.length,
    type: (lookUp) => typeOf(node, lookUp),
  };
}

async function fieldsOf(declaration: Node): Promise<Field[]> {
  const type = declaration.type === 'type_spec' ? declaration.field('type') : declaration;
  return (type?.type === 'struct_type' ? (type.first?.children ?? []) : []).flatMap((field) =>
    (field.field('name') ? field.fields('name') : field.fields('type')).map((node) => ({
      name: node.text,
      node,
      isRequired: true,
    })),
  );
}

export const checkRules: CheckRules = {
  names: {
    isBuiltIn: (name) => PREDECLARED.has(name),
    needsDefinition,
    // The receiver of a generic type declares its type parameters.
    alsoDeclared: (root) =>
      root.all('method_declaration').flatMap((method) => method.first?.text.split('[')[1]?.match(/\w+/g) ?? []),
    // Generated files of the package may be missing from the repository.
    sharesGlobals: (path, other) => parentOf(path) === parentOf(other),
  },
  members: { needsDefinition: () => true, isOpen: () => false, hasExactInference: true },
  fields: { literalAt, fieldsOf },
};
