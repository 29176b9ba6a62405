// The data that the sections of a brief share. Each part is read once, on demand, and none needs the index.

import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { lazy } from '../../core/lazy.ts';
import { decodeText } from '../../core/text.ts';
import type { Manifest } from '../../ecosystems/manifest.ts';
import { ProjectFiles } from '../../ecosystems/project-files.ts';
import type { WorkingStatus } from '../../platform/git/status.ts';
import { statusWithSubmodules } from '../../platform/git/submodules.ts';
import { hiddenPaths } from '../../platform/workspace/access.ts';
import { treeAt } from '../../platform/workspace/commit-tree.ts';
import type { Tree } from '../../platform/workspace/tree.ts';
import { type Classifier, classifierOf } from '../../project/classifier.ts';
import type { Project } from '../../project/project.ts';
import type { Memory } from '../memory/memory.ts';
import { type Findings, readFindings } from './findings.ts';

export interface Survey {
  project: Project;
  call: Call;
  gaps: Gap[];
  classifier: Classifier;
  files(): Promise<ProjectFiles>;
  tree(): Promise<Tree>;
  paths(): Promise<ReadonlySet<string>>;
  manifests(): Promise<Manifest[]>;
  /** Leaves out ignored paths. Undefined outside git. */
  status(): Promise<WorkingStatus | undefined>;
  /** Includes superseded memories. */
  memories(): Promise<Memory[]>;
  /** Undefined if the project was never indexed. */
  findings(): Findings | undefined;
  /** The files whose paths match. Their text is not masked. */
  texts(pattern: RegExp): Promise<{ path: string; text: string }[]>;
}

const MAX_TEXT_BYTES = 500_000;

export function surveyOf(project: Project, call: Call): Survey {
  const gaps: Gap[] = [];
  const noting = <Found extends { gaps: Gap[] }>(found: Found): Found => {
    gaps.push(...found.gaps);
    return found;
  };
  const tree = lazy(() => treeAt(project));
  const files = lazy(async () => new ProjectFiles(await tree()));
  const classifier = classifierOf(project);
  return {
    project,
    classifier,
    files,
    call,
    gaps,
    tree,
    findings: lazy(() => readFindings(project)),
    paths: lazy(async () => new Set((await tree()).files.map(({ path }) => path))),
    manifests: lazy(
      async () =>
        noting(await (await import('../../ecosystems/manifests.ts')).readManifests(await files(), classifier))
          .manifests,
    ),
    memories: lazy(async () => noting(await (await import('../memory/store.ts')).loadMemories(project)).memories),
    status: lazy(async () => {
      if (!project.repository) return undefined;
      try {
        const status = await statusWithSubmodules(project.root, project.repository.top, call.signal);
        const hidden = hiddenPaths(project);
        const changes = status.changes.filter(({ path }) => hidden(path) !== 'ignored');
        return {
          ...status,
          changes: changes.map((change) => (hidden(change.oldPath ?? '') ? { ...change, oldPath: undefined } : change)),
        };
      } catch (error) {
        if (!(error instanceof LoreError)) throw error;
        gaps.push({ code: 'no-status', message: error.message });
        return undefined;
      }
    }),
    async texts(pattern) {
      const { files, read } = await tree();
      const matching = files.filter(({ path, size }) => pattern.test(path) && size <= MAX_TEXT_BYTES);
      const contents = await read(matching);
      return matching.map(({ path }, index) => ({ path, text: decodeText(contents[index] ?? new Uint8Array()) }));
    },
  };
}
