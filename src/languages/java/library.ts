// What the linker needs to know of the Java class library.
import { capitalised } from '../../core/phrases.ts';
import { type Expression, foreign } from '../expression.ts';
import type { Linking } from '../language.ts';

const split = (table: Record<string, string>): Record<string, string[]> =>
  Object.fromEntries(Object.entries(table).map(([type, others]) => [type, others.split(' ').filter(Boolean)]));

/**
 * The types that each type converts to, closest first. A listed type converts to no other external type except
 * `Object`.
 */
const PASSED_AS = split({
  boolean: 'Boolean',
  byte: 'short int long float double Byte Number',
  short: 'int long float double Short Number',
  char: 'int long float double Character',
  int: 'long float double Integer Number Comparable Serializable',
  long: 'float double Long Number Comparable Serializable',
  float: 'double Float Number',
  double: 'Double Number',
  Boolean: 'Object boolean',
  Character: 'Object char',
  Integer: 'Number Comparable Object int long double',
  Long: 'Number Comparable Object long double',
  Float: 'Number Object float double',
  Double: 'Number Object double',
  Number: 'Serializable',
  BigDecimal: 'Number Comparable',
  BigInteger: 'Number Comparable',
  String: 'CharSequence Comparable Serializable',
  StringBuilder: 'Appendable CharSequence',
  Class: 'Type AnnotatedElement GenericDeclaration',
  Type: '',
  Object: '',
  '[]': 'Serializable Cloneable',
  StringReader: 'Reader Readable Closeable AutoCloseable',
  StringWriter: 'Writer Appendable Closeable AutoCloseable',
  ArrayList: 'List Collection Iterable',
  MutableList: 'List Collection Iterable',
  List: 'Collection Iterable',
  Set: 'Collection Iterable',
  HashMap: 'Map',
});

const LIBRARY: Linking['library'] = {
  element: [
    'get',
    'getFirst',
    'getLast',
    'getOrDefault',
    'getValue',
    'next',
    'peek',
    'poll',
    'pop',
    'remove',
    'orElse',
    'orElseThrow',
  ],
  same: ['iterator', 'stream', 'filter', 'sorted', 'values', 'entrySet', 'subList', 'findFirst', 'findAny'],
  results: {
    ...Object.fromEntries(
      'toString getName getSimpleName getMessage format substring trim toLowerCase toUpperCase join name'
        .split(' ')
        .map((name) => [name, 'String']),
    ),
    ...Object.fromEntries('size length hashCode intValue parseInt ordinal'.split(' ').map((name) => [name, 'int'])),
    ...Object.fromEntries(
      'equals isEmpty contains booleanValue parseBoolean'.split(' ').map((name) => [name, 'boolean']),
    ),
    getClass: 'Class',
    longValue: 'long',
    parseLong: 'long',
    floatValue: 'float',
    doubleValue: 'double',
    parseDouble: 'double',
  },
};

/** Kotlin and Scala capitalise the primitive types, whose Java names tell overloads apart. */
export function primitiveNamed(name: string): Expression | undefined {
  return /^(?:Int|Long|Short|Byte|Char|Float|Double|Boolean)$/.test(name) ? foreign(name.toLowerCase()) : undefined;
}

/** Annotations that do not cause a framework to call the annotated code. */
export const PLAIN_ANNOTATION =
  /^(?:Suppress\w*|[dD]eprecated|SafeVarargs|Nullable|NonNull|NotNull|CanIgnoreReturnValue|FunctionalInterface|VisibleForTesting|Jvm\w+|OptIn|Throws|Volatile|Synchronized|PublishedApi|inline|tailrec|nowarn)$/;

/** The names that JavaBeans, Lombok and Kotlin give to a field's accessors. */
export const ACCESSORS: NonNullable<Linking['accessors']> = {
  namesOf(field) {
    if (/^is[A-Z]/.test(field)) return [field, `set${field.slice(2)}`, `get${capitalised(field)}`];
    return ['get', 'is', 'set', 'with'].map((prefix) => prefix + capitalised(field));
  },
  fieldsOf(method) {
    const [, prefix, rest] = /^(get|is|set|with)([A-Z].*)/.exec(method) ?? [];
    if (!rest) return [];
    return [rest.charAt(0).toLowerCase() + rest.slice(1), rest, ...(prefix === 'set' ? [`is${rest}`] : [])];
  },
};

export const JVM: Linking = {
  accessors: ACCESSORS,
  fileClass: /[a-z\d]Kt$/,
  family: 'jvm',
  visibility: 'namespace',
  implicitSelf: true,
  overloads: PASSED_AS,
  library: LIBRARY,
};
