// Caches what each memory's file links to, between commands. With thousands of memories, showing notes beside code then
// needs one `stat` for each file, and opens only the few that can be shown.
import { createHash } from 'node:crypto';
import { lstatSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '../../core/parse-json.ts';
import { claimCacheFolder } from '../../platform/store/cache-folders.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';
import { identityPath } from '../../project/identity.ts';
import type { Project } from '../../project/project.ts';
import type { CodeLink } from './memory.ts';

/** Null for a memory that must be loaded whatever it links to. */
export type Links = CodeLink[] | null;

export interface LinkCache {
  /** `read` is called unless the file is as it was last time. */
  linksOf(absolute: string, read: () => Links): Links;
  save(): void;
}

/** Below this, reading every file is as quick. */
const FEWEST_FILES = 500;
/** A file that changed this recently may change again without getting a new timestamp. */
const RECENT_MS = 2000;
const NO_CACHE: LinkCache = { linksOf: (_, read) => read(), save: () => {} };

function cacheFileOf(project: Project): string | undefined {
  const root = createHash('sha256').update(project.root).digest('hex').slice(0, 16);
  try {
    return join(claimCacheFolder(identityPath(project)), `memory-links-1-${root}.json`);
  } catch {
    return undefined;
  }
}

export function openLinkCache(project: Project, files: number): LinkCache {
  const file = files >= FEWEST_FILES && cacheFileOf(project);
  if (!file) return NO_CACHE;
  // The cache is keyed by each file's inode, size and times. A truncated cache is not valid JSON, and counts as empty.
  const saved = parseJson(readRegularFile(file)?.toString() ?? '');
  const known = new Map<string, Links>(Array.isArray(saved) ? saved : []);
  const present = new Map<string, Links>();
  const trustedBefore = Date.now() - RECENT_MS;
  let hasNew = false;
  return {
    linksOf(absolute, read) {
      const { ino, size, mtimeMs, ctimeMs } = lstatSync(absolute);
      if (!ino || Math.max(mtimeMs, ctimeMs) > trustedBefore) return read();
      const stamp = `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
      const cached = known.get(stamp);
      const links = cached === undefined ? read() : cached;
      hasNew ||= cached === undefined;
      present.set(stamp, links);
      return links;
    },
    save() {
      try {
        if (hasNew) writeFileSync(file, JSON.stringify([...present]), { mode: 0o600 });
      } catch {
        // On a full disk the next command reads the files again.
      }
    },
  };
}
