// Python's rules for the checks of an edit.
import { ancestorsOfNode, type CheckRules, escaped, nodesIn, wordSet } from '../check-rules.ts';
import type { Node } from '../node.ts';
import { fieldRules } from './fields.ts';
import { decoratorsOf } from './rules.ts';
import { holderOf } from './scopes.ts';

const BUILT_INS = wordSet(`
  abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex copyright
  credits delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash
  help hex id input int isinstance issubclass iter len license list locals map max memoryview min next object oct open
  ord pow print property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type
  vars zip Ellipsis NotImplemented reveal_type reveal_locals get_ipython
  BaseException BaseExceptionGroup Exception ExceptionGroup GeneratorExit KeyboardInterrupt StopAsyncIteration
  StopIteration SystemExit Warning`);
const ERRORS = wordSet(`
  Arithmetic Assertion Attribute BlockingIO BrokenPipe Buffer ChildProcess ConnectionAborted Connection ConnectionRefused
  ConnectionReset EOF Environment FileExists FileNotFound FloatingPoint IO Import Indentation Index Interrupted
  IsADirectory Key Lookup Memory ModuleNotFound Name NotADirectory NotImplemented OS Overflow Permission ProcessLookup
  PythonFinalization Recursion Reference Runtime Syntax System Tab Timeout Type UnboundLocal UnicodeDecode UnicodeEncode
  Unicode UnicodeTranslate Value Windows ZeroDivision`);
const WARNING =
  /^(?:Bytes|Deprecation|Encoding|Future|Import|PendingDeprecation|Resource|Runtime|Syntax|Unicode|User)Warning$/;
/** A comment that silences every error of its line, or one of those that these checks find. */
const IGNORED =
  /# *(?:noqa|(?:type|pyright|ty): *ignore)(?![:[])|#.*(?:attr-defined|union-attr|call-arg|typeddict-item|no-member|report(?:Attribute|Call)|unresolved-)/;
const IGNORED_NAME = /# *noqa(?!:)|#.*(?:F821|name-defined|undefined-variable|reportUndefined|unresolved-reference)/;
/** The members that common bases from outside the project add. */
const OUTSIDE_MEMBERS = new Map([
  ['Protocol', /^_/],
  ['NamedTuple', /^(?:_|count$|index$)/],
  [
    'BaseModel',
    /^(?:_|model_|parse_|(?:dict|json|copy|schema|schema_json|construct|validate|from_orm|update_forward_refs|Config)$)/,
  ],
]);
const PYTHON_2 = /^(?:unicode|basestring|long|xrange|unichr|raw_input|execfile)$/;

/** Whether the enclosing code catches or expects this error. */
function expectsError(node: Node, error: string): boolean {
  const names = new RegExp(`\\b${error}\\b`);
  return ancestorsOfNode(node).some((outer) =>
    outer.all('except_clause', 'with_clause').some((clause) => names.test(clause.text.split('\n', 1)[0] ?? '')),
  );
}

function isUnfollowedDeclaration(node: Node): boolean {
  if (node.type !== 'identifier') return false;
  if (node.parent?.type === 'global_statement' || node.within('case_pattern')) return true;
  const parameters = node.within('type_parameter');
  return parameters?.fieldName === 'type_parameters' || (!!parameters && !!node.within('type_alias_statement'));
}

/** The linker follows only some of the ways in which the body of a class binds its own names. */
function isBoundInClass(name: Node): boolean {
  const body = name.within('class_definition')?.field('body');
  const targets = body && holderOf(name) === body.parent ? nodesIn(body).filter((one) => one.fieldName === 'left') : [];
  return targets.some((target) => holderOf(target) === body?.parent && target.text.split(/\W+/).includes(name.text));
}

function mayBeNarrowed(access: Node): boolean {
  const value = escaped(access.first?.text.slice(0, 200) ?? '');
  const outermost = ancestorsOfNode(access).findLast(({ type }) => type === 'function_definition');
  const test = `\\b(?:is|has|assertIs|type\\b)\\w*\\(${value}[,)]|\\bmatch ${value}:`;
  return new RegExp(test).test((outermost ?? access.within('module') ?? access).text);
}

/** The file extends the import path itself, or is prepared for the import to fail. */
function needsNoPackage(root: Node, line: number): boolean {
  if (/\bsys\.path\b|\bsys\.modules\[|\bsyspath_prepend\(|\baddsitedir\(|\bimportorskip\(/.test(root.text)) return true;
  const statement = nodesIn(root).find(
    ({ type, startLine, endLine }) => type.startsWith('import_') && startLine <= line && line <= endLine,
  );
  return !!statement && expectsError(statement, '(?:ImportError|ModuleNotFoundError)');
}

export const checkRules: CheckRules = {
  names: {
    isBuiltIn: (name) =>
      BUILT_INS.has(name) ||
      (name.endsWith('Error') && ERRORS.has(name.slice(0, -5))) ||
      WARNING.test(name) ||
      /^__\w+__$/.test(name),
    needsDefinition: (name) =>
      name.type === 'identifier' &&
      !(name.parent?.type === 'member_type' && name.parent.first !== name) &&
      !(PYTHON_2.test(name.text) && name.within('if_statement', 'conditional_expression')) &&
      !/^@\w+\.(?:setter|getter|deleter)$/.test(
        name.parent?.parent?.type === 'decorator' ? name.parent.parent.text : '',
      ) &&
      !expectsError(name, 'NameError') &&
      !isBoundInClass(name),
    alsoDeclared: (root) => nodesIn(root).flatMap((node) => (isUnfollowedDeclaration(node) ? node.text : [])),
    whyUndecidable: ({ text }) =>
      /\b(?:globals|locals|vars)\(\)(?:\.update|\[.*\] *=[^=])|^exec\(|\bexec\(.*\bglobals\(\)/m.test(text)
        ? 'it creates names as it runs'
        : undefined,
    sharesGlobals: () => true,
    definesGlobal: (name, { text }) =>
      new RegExp(`\\bbuiltins(?:__)?(?:\\.|, ['"]|\\.__dict__\\[['"])${name}\\b`).test(text) ||
      (name === '_' && /\.install\(/.test(text) && text.includes('gettext')),
  },
  members: {
    builtIn: /^(?:__\w+__|_\w+__\w+|mro|register)$/,
    needsDefinition: ({ parent: access }) =>
      access?.type === 'attribute' && !expectsError(access, 'AttributeError') && !mayBeNarrowed(access),
    isOpen: (declaration) =>
      /Mixin/i.test(declaration.field('name')?.text ?? '') ||
      decoratorsOf(declaration).some((name) => !/^(?:dataclass|final|total_ordering)$/.test(name)) ||
      /\bextra['"]? *[=:] *(?:['"]|Extra\.)allow|\bmetaclass *=(?! *(?:abc\.)?ABCMeta)|\b__(?:get|getattr|getattribute|dict|init_subclass|new)__|\b(?:setattr|vars)\((?:self|cls)\b/.test(
        declaration.text,
      ) ||
      // An import, a loop or an unpacking in its body binds members that are not recorded.
      !!declaration
        .field('body')
        ?.children.some(({ type, first }) => /^(?:import|for)_/.test(type) || /pattern/.test(first?.first?.type ?? '')),
    addsNothing: (base, { text }) => OUTSIDE_MEMBERS.get(base)?.test(text) === false,
    addedBy: (name) =>
      new RegExp(`\\.${name}(?:, *[\\w.]+)* *(?::[^=\\n]+)?=[^=]|['"]${name}['"]|\\bas \\w+\\.${name}\\b`),
    misstatesType: (declaration) => /# *(?:type|pyright|ty): *ignore|= *(?:\w+\.)?cast\(/.test(declaration),
    isDynamic: true,
  },
  fields: {
    ...fieldRules,
    literalAt(node) {
      const literal = fieldRules.literalAt(node);
      return literal && !expectsError(node, '(?:TypeError|ValidationError|Exception)') ? literal : undefined;
    },
  },
  needsNoPackage,
  // A module or a class can answer for a name that it does not define, which is how names are deprecated.
  outlivesDefinition: (name, text) =>
    /\bdef __getattr__\(/.test(text) && new RegExp(`['"]${escaped(name)}['"]`).test(text),
  // An undefined name fails at run time, whatever a type checker was told.
  isIgnored: (lines, line, check) => (check === 'names' ? IGNORED_NAME : IGNORED).test(lines[line - 1] ?? ''),
};
