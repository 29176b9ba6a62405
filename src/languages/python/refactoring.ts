// Renaming in Python.
import { escaped, nodesIn, wordSet } from '../check-rules.ts';
import type { Node } from '../node.ts';
import { IDENTIFIER_NAME, type RefactorRules, standardTypes } from '../refactor-rules.ts';
import { flowsAt } from './flows.ts';
import { moveRules } from './move.ts';
import { decoratorsOf } from './rules.ts';

const RESERVED = wordSet(`
  False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`);

const isVariable = ({ type, fieldName, parent }: Node): boolean =>
  type === 'identifier' && fieldName !== 'attribute' && !(fieldName === 'name' && parent?.type === 'keyword_argument');

/** A parameter that names a fixture is a variable in its function, and `global` repeats a module's variable. */
function linkedNames(name: Node): Node[] {
  const same = (scope: Node | undefined): Node[] =>
    (scope ? nodesIn(scope) : []).filter((node) => isVariable(node) && node.text === name.text);
  const { parent } = name;
  const isParameter = parent?.type === 'parameters' || (parent?.parent?.type === 'parameters' && parent.first === name);
  if (isParameter) return same(name.within('function_definition')?.field('body'));
  const isModuleVariable = name.fieldName === 'left' && !name.within('function_definition', 'class_definition');
  return isModuleVariable ? same(name.within('module')).filter((node) => node.parent?.type === 'global_statement') : [];
}

const EXCEPTIONS = `BaseException Exception Warning UserWarning DeprecationWarning AssertionError AttributeError ImportError
  IndexError KeyError LookupError NotImplementedError RuntimeError TypeError UnicodeError ValueError`;

/**
 * These are listed because the built-in types have no source, and the others should be known even if no interpreter is
 * found.
 */
const STANDARD_TYPES = {
  [EXCEPTIONS]: 'args add_note with_traceback',
  dict: 'clear copy fromkeys get items keys pop popitem setdefault update values',
  list: 'append clear copy count extend index insert pop remove reverse sort',
  'tuple NamedTuple': 'count index',
  'Enum IntEnum StrEnum Flag': 'name value',
  'Protocol TypedDict': '',
};

function calleeOfArgument({ parent, fieldName }: Node): Node | undefined {
  const callee = parent?.type === 'keyword_argument' && fieldName === 'name' ? parent.parent?.parent?.first : undefined;
  return callee?.field('attribute') ?? callee;
}

export const refactorRules: RefactorRules = {
  rename: {
    isValidName: (name) => IDENTIFIER_NAME.test(name) && !RESERVED.has(name),
    libraryMembers: /^__\w+__$/,
    isOverride: ({ parent }) => parent?.type === 'function_definition' && decoratorsOf(parent).includes('override'),
    isImportAlias: ({ fieldName }) => fieldName === 'alias',
    linkedNames,
    isDocExample: (lines, index) => /^\s*(?:>>>|\.\.\.) /.test(lines[index] ?? ''),
    // As in a query's `author__name__startswith`, or a model's `get_status_display`.
    fieldInWord: (name) =>
      new RegExp(
        String.raw`(?<=[^\W_]__)${escaped(name)}(?=\b|__[^\W_])|\b${escaped(name)}(?=__[^\W_])|(?<=\b(?:get|clean|validate)_)${escaped(name)}(?=_display\b|\(self\b)`,
        'g',
      ),
    standardTypeHas: standardTypes(STANDARD_TYPES),
    flowsAt,
    passesThrough:
      /^(?:print|len|id|type|str|repr|bool|super|list|set|tuple|sorted|iter|next|callable|is(?:instance|subclass)|(?:has|get|set)attr)$|^(?:object|dict|list|set|tuple|str|Exception)\.__(?!init)\w+__$|(?:^|\.)(?:append|add|extend|insert|remove|get|pop|set|setdefault|cast|(?:deep)?copy|ref|assert\w+|debug|info|warning|error)$/,
    structuralBases: /^(?:Protocol|TypedDict)$/,
    unlinkedUses: (scope, name) =>
      nodesIn(scope).filter(({ text, parent }) => text === name && parent?.type === 'nonlocal_statement'),
    readsVariablesByName: /^(?:locals|eval|exec)$/,
    calleeOfArgument,
    spreadsArguments: (callee) => !!callee.within('call')?.field('arguments')?.child('dictionary_splat'),
    isDuckTyped: true,
  },
  move: moveRules,
};
