// A definition in an indexed file. The same object represents it for as long as the file is unchanged.
import { type Definition, isTitle } from '../../core/definitions.ts';
import { memoizeWeak } from '../../project/project.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { nameOf } from '../indexer/symbols.ts';

export interface Sym {
  file: IndexedFile;
  index: number;
  definition: Definition;
}

export const symbolsIn = memoizeWeak((file: IndexedFile): readonly Sym[] =>
  file.facts.definitions.map((definition, index) => ({ file, index, definition })),
);

export function parentOf({ file, definition }: Sym): Sym | undefined {
  return symbolsIn(file)[definition.parent];
}

export function isWithin(symbol: Sym | undefined, outer: Sym): boolean {
  return !!symbol && (symbol === outer || isWithin(parentOf(symbol), outer));
}

const childrenIn = memoizeWeak((file: IndexedFile): Map<string, Sym[]> => {
  const children = new Map<string, Sym[]>();
  for (const symbol of symbolsIn(file)) {
    const { parent, name, kind } = symbol.definition;
    if (!isTitle(kind) && !children.get(`${parent} ${name}`)?.push(symbol)) children.set(`${parent} ${name}`, [symbol]);
  }
  return children;
});

export function childrenNamed({ file, index }: Sym, name: string): readonly Sym[] {
  return childrenIn(file).get(`${index} ${name}`) ?? [];
}

export function childrenOf(symbol: Sym): Sym[] {
  return symbolsIn(symbol.file).filter(({ definition }) => definition.parent === symbol.index);
}

/** An end of an edge: a definition, or a file for its top level. */
export type Place = Sym | IndexedFile;

export const isSymbol = (place: Place): place is Sym => 'definition' in place;

export const fileOf = (place: Place): IndexedFile => ('definition' in place ? place.file : place);

export function refOf(place: Place): string {
  return 'definition' in place ? `${place.file.path}#${nameOf(place)}` : place.path;
}
