// Kinds of file that the search for unused code treats specially.
import type { Graph } from '../../../engine/graph/graph.ts';
import { deadCodeRulesOf } from '../../../engine/graph/visibility.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';

/** Files that declare what is defined elsewhere. */
export const isDeclarationFile = (file: IndexedFile): boolean =>
  !!deadCodeRulesOf(file).declarationFiles?.test(file.path);

export const isPackageFile = (file: IndexedFile): boolean => !!deadCodeRulesOf(file).packages?.file.test(file.path);

/** Whether the file is built into a program, which exports nothing to other projects. */
export function isInProgram({ snapshot }: Graph, file: IndexedFile): boolean {
  const place = { path: file.path, namespace: file.facts.summary.namespaces?.[0] };
  return !!deadCodeRulesOf(file).isInProgram?.(place, (other) => snapshot.file(other) !== undefined);
}

/** Also true of a line inside a block comment that starts with a star. */
export const isCommentLine = (text: string): boolean => /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|:|$))/.test(text);

/** No one writes lines of this many characters. */
export const MINIFIED_LINE = 400;

/** The index parses a minified file if it is small, as the chunks of a bundle often are. */
export const isSmallBundle = ({ size, facts }: IndexedFile): boolean => size / facts.summary.lineCount > MINIFIED_LINE;
