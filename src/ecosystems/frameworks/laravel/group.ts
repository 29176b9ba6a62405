// What the groups around a route contribute to it. A route takes the same attributes, as an array or as chained calls.
import { type CodeOf, nameOf } from '../../../languages/code.ts';
import type { Sources } from '../framework.ts';
import { entriesOf, textsOf } from '../shared/statements.ts';
import { argumentsOf, type BoundCode } from '../shared/values.ts';
import { joinPaths, UNKNOWN_TEXT } from '../url-pattern.ts';

export interface Group {
  prefix: string;
  name: string;
  namespace: string;
  domain: string;
  controller?: BoundCode;
  middleware: readonly BoundCode[];
  withoutMiddleware: readonly BoundCode[];
  /** Regular expressions, by parameter. */
  constraints: Readonly<Record<string, string>>;
  depth: number;
}

export const ROOT: Group = {
  prefix: '',
  name: '',
  namespace: '',
  domain: '',
  middleware: [],
  withoutMiddleware: [],
  constraints: {},
  depth: 0,
};

const PATTERNS: Record<string, string> = {
  whereNumber: '[0-9]+',
  whereAlpha: '[a-zA-Z]+',
  whereAlphaNumeric: '[a-zA-Z0-9]+',
  whereUuid: '[\\da-fA-F-]{36}',
  whereUlid: '[\\da-zA-Z]{26}',
};

/** For `where('id', '\d+')`, `where(['id' => '\d+'])`, `whereIn('kind', […])`, `whereNumber('id')` and the like. */
export async function constraintsOf(
  sources: Sources,
  name: string,
  args: BoundCode[],
): Promise<Record<string, string>> {
  const [parameters, values] = [await textsOf(sources, args[0]), await textsOf(sources, args[1])];
  const pattern = PATTERNS[name] ?? values.join('|');
  const stated = pattern ? parameters.map((parameter) => [parameter, pattern]) : [];
  for (const [parameter, given] of await entriesOf(sources, args[0]))
    stated.push([parameter, ...(await textsOf(sources, given))]);
  return Object.fromEntries(stated.filter((pair) => !pair.join('').includes(UNKNOWN_TEXT)));
}

async function withAttribute(sources: Sources, group: Group, name: string, args: BoundCode[]): Promise<Group> {
  const text = async (): Promise<string> => (await textsOf(sources, args[0]))[0] ?? '';
  if (name.startsWith('where'))
    return { ...group, constraints: { ...group.constraints, ...(await constraintsOf(sources, name, args)) } };
  switch (name) {
    case 'prefix':
      return { ...group, prefix: joinPaths(group.prefix, await text()) };
    case 'as':
    case 'name':
      return { ...group, name: group.name + (await text()) };
    case 'namespace':
      return { ...group, namespace: `${group.namespace}\\${await text()}` };
    case 'domain':
      return { ...group, domain: `${args[0]?.code.path}:${args[0]?.code.line}` };
    case 'controller':
      return { ...group, controller: args[0] };
    case 'middleware':
    case 'withoutMiddleware':
      return { ...group, [name]: [...group[name], ...args] };
    default:
      return group;
  }
}

/** Applies the attributes that the calls state, and then those of the array. */
export async function withAttributes(
  sources: Sources,
  outer: Group,
  array: BoundCode | undefined,
  calls: readonly CodeOf<'call'>[],
): Promise<Group> {
  let group = outer;
  for (const call of calls) group = await withAttribute(sources, group, nameOf(call), argumentsOf(call));
  for (const [name, given] of await entriesOf(sources, array))
    group = await withAttribute(sources, group, name, [given]);
  return group;
}

/** Converts Laravel's notation, `{post:slug}` and `{page?}`, to that of `url-pattern.ts`. */
export function pathIn({ prefix, constraints }: Group, written: string): string {
  return joinPaths(prefix, written).replace(/\{(\w+)(?::\w+)?(\??)\}/g, (_, name: string, optional: string) => {
    const constraint = constraints[name]?.replace(/^\^|\$$/g, '');
    if (!constraint) return `{${name}${optional}}`;
    if (/^\.[*+]$/.test(constraint)) return `{${name}:${optional ? '.*' : constraint}}`;
    return optional ? `:${name}(${constraint})?` : `{${name}:(?:${constraint})}`;
  });
}
