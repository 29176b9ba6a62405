// Finds definitions by name, and formats references to them.

import { type Definition, isData, isTitle, qualifiedName } from '../../core/definitions.ts';
import { didYouMean, nearest } from '../../core/nearest.ts';
import { prefer } from '../../core/prefer.ts';
import { spanReference } from '../../core/references.ts';
import { squash } from '../../core/words.ts';
import type { Facts } from './facts.ts';
import { definitionTerm, postingsOf } from './terms.ts';

interface Outlined {
  path: string;
  facts: Facts;
}

export interface Located<File extends Outlined> {
  file: File;
  definition: Definition;
}

export function nameOf({ file, definition }: Located<Outlined>): string {
  return qualifiedName(file.facts.definitions, definition);
}

/** The reference uses the name if that finds the same definition again, and otherwise the lines. */
export function referenceTo(symbol: Located<Outlined>): string {
  const { file, definition } = symbol;
  return isTitle(definition.kind) ? spanReference(file.path, definition) : `${file.path}#${nameOf(symbol)}`;
}

/** Definitions with this name, whatever its case and separators. */
export function definitionsNamed<File extends Outlined>(files: readonly File[], name: string): Located<File>[] {
  const term = definitionTerm(name);
  return files.flatMap((file) => {
    const positions = postingsOf(file.facts.terms, term);
    if (!positions) return [];
    return [...positions].flatMap((index) => {
      const definition = file.facts.definitions[index];
      return definition && squash(definition.name) === squash(name) ? [{ file, definition }] : [];
    });
  });
}

/** The sections whose title starts with a label, as `cell 3: Results` does with `cell 3`. */
function sectionsLabelled<File extends Outlined>(file: File, label: string): Located<File>[] {
  return file.facts.definitions
    .filter(({ kind, name }) => kind === 'section' && name.startsWith(`${label}: `))
    .map((definition) => ({ file, definition }));
}

function narrow<T>(all: T[], ...tests: ((item: T) => boolean)[]): T[] {
  return [...tests.reduce<readonly T[]>(prefer, all)];
}

/** What `flush`, `Cache.flush`, `Cache::flush` or `cache.Cache.flush` means. Exact spelling wins over a loose one. */
export function findSymbols<File extends Outlined>(files: readonly File[], wanted: string): Located<File>[] {
  const parts = wanted.replace(/\(\)$/, '').split(/\.|::|->|(?<=\w)#/);
  const last = parts.at(-1) ?? '';
  const qualifiers = parts.slice(0, -1).map(squash);
  const isQualified = (symbol: Located<File>): boolean => {
    // A qualifier may be an enclosing type, or the module or package that the path spells.
    const scopes = [...symbol.file.path.split(/[/.]/), ...nameOf(symbol).split('.').slice(0, -1)].map(squash);
    return qualifiers.every((qualifier) => scopes.includes(qualifier));
  };
  const titled =
    parts.length > 1 ? definitionsNamed(files, wanted).filter(({ definition }) => definition.name === wanted) : [];
  const found = [...definitionsNamed(files, last).filter(isQualified), ...titled];
  return narrow(
    found.length === 0 && files.length === 1 ? sectionsLabelled(files[0] as File, wanted) : found,
    ({ definition }) => !isTitle(definition.kind),
    ({ definition }) => definition.name === last,
    (symbol) => parts.length === 1 || `.${nameOf(symbol)}`.endsWith(`.${parts.join('.')}`),
    (symbol) => (files.length > 1 && parts.length === 1) || `.${parts.join('.')}`.endsWith(`.${nameOf(symbol)}`),
    ({ definition }) => definition.kind !== 'impl',
  );
}

/** A sentence that offers the names nearest to one that was not found. */
export function suggestSymbols(files: readonly Outlined[], wanted: string): string {
  const last = wanted.split(/\.|::/).at(-1) ?? wanted;
  const names = files.flatMap(({ facts }) =>
    facts.definitions.filter(({ kind }) => !isTitle(kind)).map(({ name }) => name),
  );
  const symbols = nearest(last, names).flatMap((name) => definitionsNamed(files, name));
  const codeFirst = symbols.sort((a, b) => Number(isData(a.definition.kind)) - Number(isData(b.definition.kind)));
  return didYouMean([...new Set(codeFirst.map(referenceTo))].slice(0, 3));
}
