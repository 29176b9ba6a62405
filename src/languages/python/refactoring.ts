// Renaming in Python.
import { escaped, nodesIn, wordSet } from '../check-rules.ts';
import type { Node } from '../node.ts';
import { IDENTIFIER_NAME, type RefactorRules } from '../refactor-rules.ts';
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
    isDuckTyped: true,
  },
  move: moveRules,
};
