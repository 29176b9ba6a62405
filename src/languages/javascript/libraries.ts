// The return values of well-known JavaScript libraries. Their source is not indexed, so they are recognised by name.
import {
  type Expression,
  either,
  element,
  foreign,
  guess,
  instance,
  object,
  resultOf,
  returning,
  tuple,
  union,
} from '../expression.ts';
import { words } from '../forms.ts';
import type { Linking } from '../language.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';

const returningType = (type: string, names: string): [string, string][] => words(names).map((name) => [name, type]);

export const LIBRARY: Linking['library'] = {
  element: words('get at find findLast pop shift deref findOne findOneBy findOneOrFail findOneByOrFail findById'),
  same: words('filter slice concat sort toSorted reverse toReversed values splice'),
  mapping: ['map'],
  wrappers: words(
    'Promise PromiseLike Awaited Readonly Partial Required NonNullable Omit Pick InstanceType PropsWithChildren Mocked',
  ),
  // A callback's result may be anything.
  ownResults:
    /^(?:node:)?(?:child_process|crypto|dayjs|fs|luxon|moment|os|path|supertest)\b(?!.*\.(?:then|catch|finally|flatMap|reduce)$)/,
  results: Object.fromEntries([
    ...returningType(
      'string',
      'trim toLowerCase toUpperCase toString replaceAll substring padStart padEnd stringify join',
    ),
    ...returningType('Element', 'getElementById createElement'),
    ...returningType('Response', 'fetch'),
  ]),
};

/** These return a function that behaves like their first argument. */
const WRAPS_FUNCTION = /^(?:useCallback|useEffectEvent|memo|forwardRef|observer|cache|debounce|throttle|memoize|once)$/;

const calleeName = (call: Node | undefined): string => {
  const callee = call?.type === 'call_expression' ? call.field('function') : undefined;
  return callee?.type === 'call_expression' ? calleeName(callee) : ((callee?.field('property') ?? callee)?.text ?? '');
};

const isLiteralFunction = (node: Node | undefined): boolean => !!node?.field('body') && node.type !== 'class';

export function isWrappedFunction(node: Node | undefined): boolean {
  const first = WRAPS_FUNCTION.test(calleeName(node)) ? node?.field('arguments')?.first : undefined;
  return isLiteralFunction(first) || (!!first && isWrappedFunction(first));
}

interface Call {
  args: readonly Node[];
  /** The call's first argument and first type argument. */
  first: Expression;
  type: Expression | undefined;
  out: Recorder;
}

/** Zustand's `create<State>()((set) => ({ … }))`, whose initialiser may be wrapped in middleware. */
function zustandStore({ args, type, out }: Call): Expression | undefined {
  let [initialiser] = args;
  while (initialiser?.type === 'call_expression') initialiser = initialiser.field('arguments')?.first;
  if (!isLiteralFunction(initialiser)) return undefined;
  if (type && initialiser?.last?.type !== 'statement_block') out.expect(initialiser?.last, type);
  const state = union([resultOf(out.expression(initialiser)), ...(type ? [type] : [])]);
  return union([returning(state), object([['getState', returning(state)]])]);
}

/** Pinia's `defineStore(id, setup)` and `defineStore(id, { actions, getters })`. */
function piniaStore({ args, out }: Call): Expression {
  const definition = args.find((argument) => argument.type === 'object' || isLiteralFunction(argument));
  if (definition?.type !== 'object') return returning(resultOf(out.expression(definition)));
  const parts = definition.all('pair').filter(({ first }) => /^(?:actions|getters)$/.test(first?.text ?? ''));
  return returning(object(parts.map(({ last }) => ['', out.expression(last)])));
}

/** Dependency injection, which returns an instance of the class that it is given, as in `app.get(Mailer)`. */
function injected({ args: [first], first: type }: Call): Expression | undefined {
  return first?.type === 'identifier' && /^[A-Z]+[a-z]/.test(first.text) ? guess([instance(type)]) : undefined;
}

const each = (names: string, result: (call: Call) => Expression | undefined) =>
  words(names).map((name) => [name, result] as const);

const RESULTS = new Map([
  ...each('freeze reactive readonly shallowReactive storeToRefs structuredClone', ({ first }) => first),
  ...each('useMemo', ({ first, type }) => type ?? resultOf(first)),
  ...each('useState', ({ first, type }) => tuple([type ?? guess([first]), foreign()])),
  ...each('useRef', ({ first, type }) => object([['current', type ?? guess([first])]])),
  ...each('useTemplateRef', ({ type }) => type && object([['value', type]])),
  ...each('ref shallowRef', ({ first, type }) => object([['value', type ?? guess([first])]])),
  ...each('computed', ({ first, type }) => object([['value', type ?? resultOf(first)]])),
  ...each('useContext', ({ first }) => element(first)),
  ...each('get inject resolve', injected),
  ...each('create', zustandStore),
  ...each('defineStore', piniaStore),
]);

/** `result` is the call's value if the callee turns out to be defined in the project. */
export function libraryResult(node: Node, result: Expression, out: Recorder): Expression | undefined {
  const name = calleeName(node);
  if (!RESULTS.has(name) && !WRAPS_FUNCTION.test(name) && !/^(?:createContext|then|use\w*Store)$/.test(name))
    return undefined;
  const callee = node.field('function');
  const args = node.field('arguments')?.children ?? [];
  const first = out.expression(args[0]);
  const stated = (node.field('type_arguments') ?? callee?.field('type_arguments'))?.first;
  const type = stated && out.expression(stated);
  if (name === 'createContext') return either(result, foreign('Context', type ?? guess([first])));
  // A promise is treated as its value, which `then` passes to its callback.
  if (name === 'then') out.expect(args[0], foreign('', out.expression(callee?.field('object'))));
  if (/^use\w*Store$/.test(name) && isLiteralFunction(args[0])) {
    // The argument selects a part of the store's state.
    out.expect(args[0], foreign('', resultOf(out.expression(callee))));
    return resultOf(first);
  }
  const known = WRAPS_FUNCTION.test(name) ? first : RESULTS.get(name)?.({ args, first, type, out });
  return known && either(result, known, result);
}
