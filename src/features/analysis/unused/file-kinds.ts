// Kinds of files that the search for unused code treats apart.
import { deadCodeRulesOf } from '../../../engine/graph/visibility.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';

/** Files that declare what is defined elsewhere. */
export const isDeclarationFile = (file: IndexedFile): boolean =>
  !!deadCodeRulesOf(file).declarationFiles?.test(file.path);

export const isPackageFile = (file: IndexedFile): boolean => !!deadCodeRulesOf(file).packages?.file.test(file.path);

/** Also true of a line inside a block comment that starts with a star. */
export const isCommentLine = (text: string): boolean => /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|:|$))/.test(text);
