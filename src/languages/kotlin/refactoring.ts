// Renaming and moving in Kotlin.
import { nodesIn, wordSet } from '../check-rules.ts';
import { jvmMoveRules } from '../java/move.ts';
import { isBoundByName, OBJECT_METHODS } from '../java/refactoring.ts';
import type { Node } from '../node.ts';
import { IDENTIFIER_NAME, type RefactorRules } from '../refactor-rules.ts';

const RESERVED = wordSet(`
  _ as break class continue do else false for fun if in interface is null object package return super this throw true try
  typealias typeof val var when while`);

function isOverride(name: Node): boolean {
  const declaration = name.parent?.type === 'variable_declaration' ? name.parent.parent : name.parent;
  const modifiers = declaration?.child('modifiers');
  return !!modifiers && nodesIn(modifiers).some(({ text }) => text === 'override' || text === 'operator');
}

function calleeOfArgument(name: Node): Node | undefined {
  const { parent } = name;
  if (parent?.type !== 'value_argument' || parent.children.length < 2 || parent.first !== name) return undefined;
  const callee = name.within('call_expression', 'constructor_invocation')?.first;
  return callee && nodesIn(callee).at(-1);
}

export const refactorRules: RefactorRules = {
  rename: {
    isValidName: (name) => IDENTIFIER_NAME.test(name) && !RESERVED.has(name),
    libraryMembers: OBJECT_METHODS,
    isOverride,
    calleeOfArgument,
    isBoundByName,
    separatesFields: true,
    namesFilesAfterTypes: true,
  },
  move: jvmMoveRules({ terminator: '', hasPackageAccess: false }),
};
