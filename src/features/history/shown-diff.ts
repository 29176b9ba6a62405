// Prepares a diff for display. Hidden files lose their content. Secrets are masked using each file's whole text, since
// a hunk from the middle of a key or a YAML block does not look like a secret by itself.
import type { Gap } from '../../core/gaps.ts';
import { count } from '../../core/phrases.ts';
import { splitLines } from '../../core/text.ts';
import { sourceOf } from '../../engine/indexer/source.ts';
import type { Diff, FileDiff, Hunk } from '../../platform/git/diff.ts';
import { readNestedBlobs } from '../../platform/git/objects.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { hiddenPaths } from '../../platform/workspace/access.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';
import type { Project } from '../../project/project.ts';

export interface ShownFile extends Pick<FileDiff, 'path' | 'oldPath' | 'status' | 'hunks'> {
  added: number;
  removed: number;
  /** A change that the lines do not show, such as of the mode or the line endings. */
  note?: string;
  /** Why it has no hunks. */
  omitted?: 'withheld' | 'binary or too large' | 'too many files';
}

const MAX_PATCHED_FILES = 300;
const FILES_PER_READ = 20;

function masked(hunk: Hunk, before: readonly string[] | undefined, after: readonly string[] | undefined): Hunk {
  let [old, now] = [hunk.oldStart - 1, hunk.newStart - 1];
  const lines = hunk.lines.map((line) => {
    const sides = [...(line[0] === '+' ? [] : [before?.[old++]]), ...(line[0] === '-' ? [] : [after?.[now++]])];
    // A link or a submodule has no text to look at.
    const texts = sides.map((text) => text ?? maskSecrets(line.slice(1)));
    return `${line[0]}${texts.find((text) => text !== line.slice(1)) ?? texts[0]}`;
  });
  return { ...hunk, lines };
}

function noteOn({ oldMode, newMode, newLineEnds }: FileDiff): string {
  const notes = [
    newMode && `mode changed from ${oldMode} to ${newMode}`,
    newLineEnds && `line ends changed to ${newLineEnds}`,
  ];
  return notes.filter(Boolean).join(', ');
}

/** `onDisk` says that the new side is the work tree. */
export async function shownDiff(
  project: Project,
  diff: Diff,
  onDisk: boolean,
): Promise<{ files: ShownFile[]; gaps: Gap[] }> {
  const hidden = hiddenPaths(project);
  const listed = diff.files.filter(({ path }) => hidden(path) !== 'ignored');
  const files: ShownFile[] = [];
  for (let start = 0; start < listed.length; start += FILES_PER_READ) {
    const batch = listed.slice(start, start + FILES_PER_READ);
    const patched = start < MAX_PATCHED_FILES;
    const oids = batch
      .filter(({ hunks, submodule }) => patched && hunks.length > 0 && !submodule)
      .flatMap(({ oldBlob, newBlob, repository }) =>
        [oldBlob, onDisk ? undefined : newBlob].flatMap((oid) => (oid ? { oid, repository } : [])),
      );
    const blobs = await readNestedBlobs(project.root, oids);
    const blob = (wanted = ''): Buffer | undefined => blobs[oids.findIndex(({ oid }) => oid === wanted)];
    for (const changed of batch) {
      const { path, oldPath, status, hunks, binary, oldBlob, newBlob } = changed;
      const withheld = hidden(path) || (oldPath && hidden(oldPath));
      const omitted = withheld ? 'withheld' : binary ? 'binary or too large' : patched ? undefined : 'too many files';
      const marked = (mark: string): number =>
        withheld ? 0 : hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line[0] === mark).length, 0);
      const named = oldPath && hidden(oldPath) !== 'ignored' && { oldPath };
      const file: ShownFile = { path, ...named, status, added: marked('+'), removed: marked('-'), hunks: [] };
      files.push(file);
      if (omitted) file.omitted = omitted;
      if (!withheld && noteOn(changed)) file.note = noteOn(changed);
      if (omitted || hunks.length === 0) continue;
      const newBytes = onDisk && newBlob ? readRegularFile(`${project.root}/${path}`) : blob(newBlob);
      const oldBytes = blob(oldBlob);
      const before = oldBytes && sourceOf(oldBytes, oldPath ?? path);
      const after = newBytes && sourceOf(newBytes, path);
      // An attribute can make git print a binary file as text.
      if ((oldBytes && !before) || (newBytes && !after)) file.omitted = 'binary or too large';
      else {
        const [old, now] = [before, after].map((source) => source && splitLines(source.storedText));
        file.hunks = hunks.map((hunk) => masked(hunk, old, now));
      }
    }
  }
  const gaps: Gap[] = [];
  if (listed.length < diff.files.length) {
    const message = `Left out: ${count(diff.files.length - listed.length, 'file')} that .mcpignore or codelore.json excludes.`;
    gaps.push({ code: 'ignored-files', message });
  }
  if (diff.cut || listed.length > MAX_PATCHED_FILES) {
    const what = diff.cut
      ? 'The diff is over 64 MB, so later files are missing'
      : `Only ${MAX_PATCHED_FILES} files show their changes`;
    gaps.push({ code: 'diff-cut', message: `${what}. Use \`git\` with a path for the others.` });
  }
  return { files, gaps };
}
