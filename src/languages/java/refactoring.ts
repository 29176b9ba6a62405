// Renaming in Java.
import { nodesIn, wordSet } from '../check-rules.ts';
import type { Node } from '../node.ts';
import { type RefactorRules, standardTypes } from '../refactor-rules.ts';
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

/** The JDK comes compiled, so the types that are most often extended are listed here. */
const STANDARD_TYPES = {
  'Object Serializable Cloneable RandomAccess': '',
  'Closeable AutoCloseable': 'close',
  Flushable: 'flush',
  Runnable: 'run',
  Callable: 'call',
  Comparable: 'compareTo',
  Comparator: 'compare reversed thenComparing',
  Iterable: 'iterator spliterator forEach',
  Iterator: 'hasNext next remove forEachRemaining',
  Supplier: 'get',
  'Consumer BiConsumer': 'accept andThen',
  'Function BiFunction': 'apply andThen compose',
  Predicate: 'test and or negate',
  'Throwable Error Exception RuntimeException IOException IllegalArgumentException IllegalStateException': `getMessage
    getLocalizedMessage getCause initCause printStackTrace fillInStackTrace getStackTrace setStackTrace`,
  'Collection AbstractCollection Set AbstractSet': `size isEmpty contains containsAll iterator spliterator forEach stream
    toArray add addAll remove removeAll removeIf retainAll clear`,
  'Map AbstractMap': `size isEmpty containsKey containsValue get getOrDefault put putAll putIfAbsent remove clear keySet
    values entrySet forEach replace replaceAll compute computeIfAbsent computeIfPresent merge`,
};

/** Matches annotations that bind a parameter by its own name, as in `@PathVariable int id`. */
const TAKES_ITS_NAME =
  /@(?:PathVariable|Request(?:Param|Header|Part|Attribute)|CookieValue|QueryValue|Argument|Rest[A-Z]\w+)\b(?!\((?:(?:name|value) *= *)?")/;
/** These annotations of a method refer to its parameters. */
const NAMES_PARAMETERS = /@(?:Query|Cacheable|CacheEvict|CachePut|P(?:re|ost)Authorize|JsonCreator)\b/;

export function isBoundByName({ parent }: Node): boolean {
  const list = parent?.parent;
  // Kotlin's grammar puts a parameter's annotations before it.
  const before = list?.children[list.children.indexOf(parent as Node) - 1];
  const annotations = parent?.child('modifiers') ?? (before?.type === 'parameter_modifiers' ? before : undefined);
  return (
    TAKES_ITS_NAME.test(annotations?.text ?? '') || NAMES_PARAMETERS.test(list?.parent?.child('modifiers')?.text ?? '')
  );
}

export const refactorRules: RefactorRules = {
  rename: {
    isValidName: (name) => /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(name) && !RESERVED.has(name),
    libraryMembers: OBJECT_METHODS,
    isOverride: ({ parent }) => !!parent?.child('modifiers')?.children.some(({ text }) => text === '@Override'),
    linkedNames,
    standardTypeHas: standardTypes(STANDARD_TYPES),
    isBoundByName,
    separatesFields: true,
    namesFilesAfterTypes: true,
  },
  move: jvmMoveRules({ terminator: ';', hasPackageAccess: true }),
};
