// Rust's rules for the checks of an edit. A macro can define or mean anything, so code that involves one is not
// checked.
import { ancestorsOfNode, type CheckRules, type Field, type Literal, nodesIn, wordSet } from '../check-rules.ts';
import type { Node } from '../node.ts';

const PRELUDE = wordSet(`
  _ Self std core alloc proc_macro test bool char str f16 f32 f64 f128 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize
  AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Default DoubleEndedIterator Drop Eq Err ExactSizeIterator
  Extend Fn FnMut FnOnce From FromIterator Future Into IntoFuture IntoIterator Iterator None Ok Option Ord PartialEq
  PartialOrd Result Send Sized Some String Sync ToOwned ToString TryFrom TryInto Unpin Vec
  align_of align_of_val drop size_of size_of_val`);
/** Methods that a type gets from a `derive`, or from implementing another trait, as `to_string` comes with `Display`. */
const DERIVED_MEMBERS = wordSet(`
  clone clone_from clone_into to_owned to_string into try_into try_from default eq ne cmp partial_cmp lt le gt ge hash
  fmt serialize deserialize source description cause`);
/** Methods of other traits that any type may have, and of pointers and futures, which the linker treats as their value. */
const COMMON_MEMBERS = wordSet(`
  from max min clamp borrow borrow_mut as_ref as_mut type_id deref deref_mut into_iter into_owned to_mut get_mut get_ref
  into_inner downcast downcast_ref downcast_mut is boxed fuse instrument map then`);
/** Traits with no methods beyond those above and those that an `impl` must write. */
const PLAIN_TRAIT =
  /^(?:Clone|Copy|Debug|Default|Display|Drop|Eq|Error|From|FromStr|FromIterator|Hash|Into|IntoIterator|Ord|PartialEq|PartialOrd|Send|Sized|Sync|TryFrom|AsRef|AsMut|Borrow|Index|IndexMut|Serialize|Deserialize)$/;
const PLAIN_ATTRIBUTE =
  /^(?:allow|cfg|deprecated|doc|expect|inline|must_use|non_exhaustive|repr|serde|test|track_caller)\b/;
/** Macros whose arguments are ordinary expressions. */
const PLAIN_MACRO =
  /(?:^|::)(?:(?:debug_)?assert(?:_eq|_ne)?|e?print(?:ln)?|write(?:ln)?|format|panic|unreachable|todo|vec|dbg|bail|ensure|anyhow)$/;
const NO_CODE = /^(?:token_tree|attribute|macro_definition|lifetime|label|use_declaration|visibility_modifier)$/;

/** Before parsing, most macro calls are rewritten as calls of functions. Their text still has the `!`. */
const isOtherMacro = ({ type, first }: Node): boolean =>
  type === 'call_expression' && !!first?.followedBy('!') && !PLAIN_MACRO.test(first.text);

const isPlainCode = (node: Node): boolean =>
  !node.followedBy('!(') &&
  !node.followedBy('![') &&
  !ancestorsOfNode(node).some((outer) => NO_CODE.test(outer.type) || isOtherMacro(outer));

function attributesOf(item: Node): string[] {
  const siblings = item.parent?.children ?? [];
  const before = siblings.slice(0, siblings.indexOf(item));
  const start = before.findLastIndex(({ type }) => type !== 'attribute_item') + 1;
  return before.slice(start).map(({ first }) => first?.text ?? '');
}

function needsDefinition(name: Node): boolean {
  const { parent, fieldName } = name;
  if (!parent || !isPlainCode(name) || parent.type === 'macro_invocation') return false;
  // The names before `=` in `format!("{width}", width = 2)` and `Iterator<Item = u8>` need no definition.
  if (parent.type === 'assignment_expression' && fieldName === 'left') return parent.parent?.type !== 'arguments';
  return !(parent.type === 'type_binding' && fieldName === 'name');
}

/** Collects type and const parameters, capitalised bindings, and the words passed to a macro that may define items. */
function alsoDeclared(root: Node): string[] {
  return nodesIn(root).flatMap((node) => {
    if (/^(?:type|const)_parameter$/.test(node.type)) return node.field('name')?.text ?? [];
    if (node.fieldName === 'pattern' && node.parent?.type !== 'match_arm') return node.text.match(/^[A-Z]\w*$/) ?? [];
    const isCall = node.type === 'macro_invocation' ? !PLAIN_MACRO.test(node.first?.text ?? '') : isOtherMacro(node);
    const definesItems = node.type === 'macro_definition' || (isCall && !node.within('function_item'));
    return definesItems ? (node.text.match(/\w+/g) ?? []) : [];
  });
}

const isMethodUse = ({ parent }: Node): boolean =>
  parent?.type !== 'field_initializer' &&
  parent?.type !== 'shorthand_field_initializer' &&
  (parent?.type !== 'field_expression' || parent.fieldName === 'function');

function isOpen(declaration: Node, use: Node): boolean {
  if (/\bDeref\b/.test(declaration.field('trait')?.text ?? '')) return true;
  const attributes = attributesOf(declaration).filter((text) => !PLAIN_ATTRIBUTE.test(text));
  const derived = attributes.flatMap((text) =>
    text.startsWith('derive') ? text.slice(6).match(/\w+(?!\w|::)/g) : [text],
  );
  if (!isMethodUse(use))
    return derived.some((name) => name === 'Deref') || attributes.some((text) => !text.startsWith('derive'));
  const items = declaration.type === 'impl_item' ? (declaration.field('body')?.children ?? []) : [];
  return (
    derived.some((name) => !PLAIN_TRAIT.test(name ?? '')) ||
    items.some(({ type }) => type === 'macro_invocation' || type === 'expression_statement')
  );
}

function literalAt(node: Node): Literal | undefined {
  const isPattern = node.type === 'struct_pattern';
  if (!isPattern && node.type !== 'struct_expression') return undefined;
  const parts = isPattern ? node.children.slice(1) : (node.field('body')?.children ?? []);
  if (parts.some((part) => part.startsWith('..')) || !isPlainCode(node)) return undefined;
  const nameIn = (type: Node | undefined): Node | undefined => {
    if (type?.text === 'Self') return nameIn(node.within('impl_item')?.field('type'));
    return type?.type.startsWith('generic_type') ? nameIn(type.first) : (type?.field('name') ?? type);
  };
  return {
    node,
    named: parts.map((part) => (part.field('field') ?? part.field('name') ?? part.last)?.text ?? ''),
    type: (lookUp) => lookUp(nameIn(node.first)),
  };
}

async function fieldsOf(declaration: Node): Promise<Field[]> {
  const body = declaration.type === 'union_item' ? undefined : declaration.field('body');
  return (body?.all('field_declaration') ?? []).map((node) => ({
    name: node.field('name')?.text ?? '',
    node,
    isRequired: !attributesOf(node).some((text) => text.startsWith('cfg')),
  }));
}

const withoutSeparators = (name: string): string => name.replace(/[-_]/g, '');

export const checkRules: CheckRules = {
  names: {
    // A crate's name may be a part of its package's, as with `rust-ini`.
    isBuiltIn: (name, { packages }) =>
      PRELUDE.has(name) ||
      packages.some((one) => withoutSeparators(name) === withoutSeparators(one.replace(/^(?:rust-|lib)|-rs$/g, ''))) ||
      packages.some((one) => withoutSeparators(name) === withoutSeparators(one)),
    needsDefinition,
    alsoDeclared,
    whyUndecidable: ({ text }) => (/\binclude(?:_proto)?!/.test(text) ? 'it includes other code' : undefined),
  },
  members: {
    needsDefinition: (name) =>
      !DERIVED_MEMBERS.has(name.text) &&
      !COMMON_MEMBERS.has(name.text) &&
      !/^\d/.test(name.text) &&
      name.parent?.type !== 'scoped_type_identifier' &&
      isPlainCode(name),
    isOpen,
    addsNothing: (base, use) => !isMethodUse(use) || PLAIN_TRAIT.test(base),
    // A macro or a blanket implementation of a trait may add the member.
    addedBy: (name) => new RegExp(`\\b(?:macro_rules!|trait ).*\\n(?:(?: .*)?\\n)*? .*\\b(?:fn|const) ${name}\\b`),
  },
  fields: { literalAt, fieldsOf },
  outlivesDefinition: (name) => DERIVED_MEMBERS.has(name),
};
