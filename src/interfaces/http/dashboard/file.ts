// One file with its definitions, both from the same bytes, so that their lines agree.
import { ancestorsOf, type Definition } from '../../../core/definitions.ts';
import { LoreError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { flawGaps } from '../../../engine/indexer/coverage.ts';
import { indexOf } from '../../../engine/indexer/index.ts';
import { nameOf, referenceTo } from '../../../engine/indexer/symbols.ts';
import { openPath } from '../../../engine/reading/files.ts';
import type { Project } from '../../../project/project.ts';

export interface FileSymbol extends Definition {
  ref: string;
  qualified: string;
  depth: number;
}

export interface FileView {
  path: string;
  /** With secrets masked. */
  lines: readonly string[];
  symbols: FileSymbol[];
  gaps: Gap[];
}

export async function fileView(project: Project, wanted: string): Promise<FileView> {
  const opened = await openPath(project, wanted);
  if (!opened || 'folder' in opened)
    throw new LoreError('not-found', `There is no file ${wanted}. It may have been moved or deleted.`);
  const { path, bytes, source } = opened;
  const file = { path, facts: await indexOf(project).factsOf(path, bytes) };
  const { definitions } = file.facts;
  const symbols = definitions.map((definition) => ({
    ...definition,
    ref: referenceTo({ file, definition }),
    qualified: nameOf({ file, definition }),
    depth: ancestorsOf(definitions, definition).length,
  }));
  return { path, lines: source.lines, symbols, gaps: flawGaps([file]) };
}
