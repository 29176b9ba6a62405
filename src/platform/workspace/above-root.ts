// Reads files that lie above a narrowed root, in the same repository. Imports resolve by the manifests there. Their text
// is for resolvers alone, and must never reach an answer.
import { lstatSync } from 'node:fs';
import { decodeText } from '../../core/text.ts';
import { hiddenPaths, type Location } from './access.ts';
import { confine, relativeInside } from './paths.ts';
import { MAX_FILE_BYTES } from './tree.ts';
import { readRegularFile } from './working-tree.ts';

export interface AboveRoot {
  /** `path` is from the root, and starts with `../`. Gives nothing for a file that is missing, hidden or outside the repository. */
  read(path: string): string | undefined;
  /** Whether every file that was asked for still reads the same. */
  isCurrent(): boolean;
}

function readAbove({ root, repository }: Location, path: string): string | undefined {
  const fromTop = repository?.prefix ? relativeInside(repository.top, `${root}/${path}`) : undefined;
  if (!repository || !fromTop) return undefined;
  try {
    const { absolute, realPath } = confine(repository.top, fromTop);
    if (lstatSync(absolute).size > MAX_FILE_BYTES) return undefined;
    const hidden = hiddenPaths({ root: repository.top, repository: undefined });
    const bytes = hidden(fromTop) || hidden(realPath) ? undefined : readRegularFile(absolute);
    return bytes && decodeText(bytes);
  } catch {
    // It is missing, or a link that leaves the repository.
    return undefined;
  }
}

export function aboveRoot(location: Location): AboveRoot {
  const texts = new Map<string, string | undefined>();
  return {
    read(path) {
      if (!texts.has(path)) texts.set(path, readAbove(location, path));
      return texts.get(path);
    },
    isCurrent: () => [...texts].every(([path, text]) => readAbove(location, path) === text),
  };
}
