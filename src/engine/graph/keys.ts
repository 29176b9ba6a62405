// Which field a key of a literal, or the name of an argument, sets.

import { isType } from '../../core/definitions.ts';
import { prefer } from '../../core/prefer.ts';
import { constructorsOf } from './calls.ts';
import { type Graph, linkingOf } from './graph.ts';
import { contents, membersOf, underlying } from './members.ts';
import { signatureOf } from './overloads.ts';
import { NONE, outside, through, type Value, type Values } from './value.ts';

function fieldsNamed(graph: Graph, holders: Values, name: string): Values {
  return prefer(
    membersOf(graph, holders, name),
    (member) => member.kind === 'symbol' && member.symbol.definition.kind === 'field',
  );
}

function fieldOf(graph: Graph, made: Value, name: string): Values {
  if (made.kind === 'foreign') {
    const held = made.holds.at(-1) ?? NONE;
    // A collection's method takes an element, as `servers.push({ port })` does. The key of a map leads to an element.
    return made.isMember ? fieldsNamed(graph, held, name) : held;
  }
  // An alias may stand for a map, as in `type Handlers = Record<string, Handler>`.
  const aliased = made.kind === 'instance' && made.symbol.definition.kind === 'type' ? underlying(graph, made) : NONE;
  if (aliased.length > 0 && aliased.every(({ kind }) => kind === 'foreign'))
    return through(aliased, (map) => fieldOf(graph, map, name));
  if (made.kind !== 'symbol') return fieldsNamed(graph, [made], name);
  const { symbol } = made;
  if (symbol.definition.kind === 'function' || symbol.definition.kind === 'method') return outside(name);
  // The named arguments of an explicit constructor are its parameters and not fields, unless the parameters declare the
  // fields or it takes any keyword.
  const isParameter =
    isType(symbol.definition.kind) &&
    !linkingOf(symbol.file).accessors &&
    constructorsOf(graph, symbol).some((written) => !signatureOf(graph, written)?.rest);
  return isParameter ? outside(name) : fieldsNamed(graph, [{ kind: 'instance', symbol, holds: [] }], name);
}

export function fieldsSetBy(graph: Graph, values: Values, name: string): Values {
  const found = through(values, (value) => {
    const isVariant = value.kind === 'symbol' && value.symbol.definition.kind === 'constant';
    const own = isVariant ? fieldsNamed(graph, [value], name) : NONE;
    return own.length > 0 ? own : through(contents(graph, [value]), (made) => fieldOf(graph, made, name));
  });
  return prefer(found, ({ kind }) => kind !== 'foreign');
}
