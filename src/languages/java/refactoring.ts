// Renaming in Java.
import { nodesIn, wordSet } from '../check-rules.ts';
import type { Node } from '../node.ts';
import type { RefactorRules } from '../refactor-rules.ts';
import { jvmMoveRules } from './move.ts';

const RESERVED = wordSet(`
  _ abstract assert boolean break byte case catch char class const continue default do double else enum extends false
  final finally float for goto if implements import instanceof int interface long native new null package private
  protected public return short static strictfp super switch synchronized this throw throws transient true try void
  volatile while`);

export const OBJECT_METHODS =
  /^(?:toString|equals|hashCode|clone|finalize|getClass|notify(?:All)?|wait|(?:read|write)Object|readResolve|writeReplace|serialVersionUID)$/;

/** A record's component is also a parameter of its compact constructor. */
function linkedNames(name: Node): Node[] {
  const record = name.parent?.parent?.parent;
  const compact =
    record?.type === 'record_declaration' && record.field('body')?.child('compact_constructor_declaration');
  return (compact ? nodesIn(compact) : []).filter(
    ({ type, text, fieldName }) => type === 'identifier' && text === name.text && !/^(?:field|name)$/.test(fieldName),
  );
}

export const refactorRules: RefactorRules = {
  rename: {
    isValidName: (name) => /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(name) && !RESERVED.has(name),
    libraryMembers: OBJECT_METHODS,
    isOverride: ({ parent }) => !!parent?.child('modifiers')?.children.some(({ text }) => text === '@Override'),
    linkedNames,
    separatesFields: true,
    namesFilesAfterTypes: true,
  },
  move: jvmMoveRules({ terminator: ';', hasPackageAccess: true }),
};
