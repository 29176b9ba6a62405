// What the brief knows from the index. `index` and a server's warm-up save it in the cache, and the brief only reads it.
import { createHash } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../core/parse-json.ts';
import { VERSION } from '../../platform/config/version.ts';
import { cacheFolderToRead } from '../../platform/store/cache-folders.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';
import type { Project } from '../../project/project.ts';

/** A finding is valid while its file has this size and modification time. */
const inFile = z.object({ path: z.string(), stamp: z.string(), text: z.string() });
const findings = z.object({
  /** Identifies the state of the files that the findings were computed from. */
  source: z.string(),
  /** As in "12 routes, 3 tables". Absent until they have been counted. */
  application: z.string().optional(),
  secrets: z.array(inFile),
  copyleft: z.array(inFile),
});

export type Findings = z.output<typeof findings>;

/** The roots and worktrees of a repository share its cache folder. */
export const findingsName = ({ root }: Project): string =>
  `brief-${createHash('sha256').update(`${VERSION} ${root}`).digest('hex').slice(0, 16)}.json`;

export function readFindings(project: Project): Findings | undefined {
  const folder = cacheFolderToRead(project.repository?.commonFolder ?? project.root);
  return findings.safeParse(parseJson(readRegularFile(join(folder, findingsName(project)))?.toString() ?? '')).data;
}

export function stampOf(root: string, path: string): string {
  const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
  return `${stats?.size} ${stats?.mtimeMs}`;
}
