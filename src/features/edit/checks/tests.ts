// The tests to run after an edit.

import { lstatSync, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { type Reach, reachOf } from '../../../engine/graph/reach.ts';
import { rankTests } from '../../../engine/graph/tests.ts';
import { purposeOf } from '../../../engine/indexer/purpose.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { languageOf } from '../../../languages/registry.ts';
import { hiddenPaths } from '../../../platform/workspace/access.ts';
import { confine } from '../../../platform/workspace/paths.ts';
import { readRegularFile } from '../../../platform/workspace/working-tree.ts';
import { classifierOf } from '../../../project/classifier.ts';
import type { Project } from '../../../project/project.ts';
import { subjectOf, testFoldersFor } from '../../../project/test-names.ts';
import { touchedIn } from '../../impact/symbols.ts';
import type { EditResult } from '../result.ts';
import { type Comparison, type Edited, hunkRanges, indexed } from './comparison.ts';

const MAX_TESTS = 8;
const MAX_FILES = 20;

/**
 * Finds the test files that are named after the edited ones. They are looked for on the disk, so no index is needed.
 */
export async function namesakeTests(project: Project, edited: readonly Edited[]): Promise<IndexedFile[]> {
  const { root } = project;
  const [hidden, classifier] = [hiddenPaths(project), classifierOf(project)];
  const sources = edited.flatMap(({ file }) => (file?.language.linking && file.purpose !== 'test' ? file.path : []));
  const paths = sources.slice(0, MAX_FILES).flatMap((source) => {
    const subject = subjectOf(source);
    return [...testFoldersFor(source)]
      .filter((folder) => isFolder(root, folder))
      .flatMap((folder) => readdirSync(`${root}/${folder}`).map((name) => posix.join(folder, name)))
      .filter((path) => subjectOf(path) === subject && purposeOf(classifier, path) === 'test' && !hidden(path));
  });
  const files: IndexedFile[] = [];
  for (const path of new Set(paths)) {
    const bytes = languageOf(path).linking && readRegularFile(`${root}/${path}`);
    if (bytes && !edited.some(({ change }) => [change.path, change.movedFrom].includes(path)))
      files.push(await indexed(project, path, bytes));
  }
  return files;
}

function isFolder(root: string, folder: string): boolean {
  try {
    return (
      !!lstatSync(`${root}/${folder}`, { throwIfNoEntry: false })?.isDirectory() &&
      confine(root, folder).realPath === folder
    );
  } catch {
    return false;
  }
}

/** With `follow`, callers are followed to their tests, as `impact` does. Otherwise tests are chosen by name alone. */
export async function testsToRun({ after, edited }: Comparison, follow: boolean): Promise<EditResult['tests']> {
  const touched = edited.flatMap(({ old, file, oldLines, lines, splices }) => {
    if (!file?.language.linking) return [];
    const before = { definitions: old?.facts.definitions ?? [], lines: oldLines };
    return touchedIn(file, before, { definitions: file.facts.definitions, lines }, hunkRanges(splices)).touched;
  });
  if (touched.length === 0) return [];
  const places = touched.map(({ place }) => place);
  const reach: Reach = follow
    ? reachOf(after, places)
    : {
        reached: places.map((place) => ({ place, start: place, strength: 1, certainty: 'exact', depth: 0 })),
        cut: true,
      };
  const ranked = await rankTests(after, reach, new Map(touched.map(({ place, text }) => [place, text])));
  return ranked.slice(0, MAX_TESTS).map(({ test }) => ({ path: test.file.path, name: test.definition.name }));
}
