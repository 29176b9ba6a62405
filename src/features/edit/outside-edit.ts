// Runs `edit`'s checks on a change that an agent has already made with its client's own tools.
import type { Call } from '../../core/call.ts';
import { count } from '../../core/phrases.ts';
import { clip, decodeText } from '../../core/text.ts';
import { readBlobs } from '../../platform/git/objects.ts';
import { checkReadable } from '../../platform/workspace/access.ts';
import { type Entry, readEntry } from '../../platform/workspace/entries.ts';
import { MAX_FILE_BYTES } from '../../platform/workspace/tree.ts';
import type { Project } from '../../project/project.ts';
import { memoryNotes } from '../memory/notes.ts';
import { editedFiles, hunkRanges } from './checks/comparison.ts';
import { inspect } from './checks/inspect.ts';
import type { FileChange } from './draft.ts';

/**
 * Paths are absolute. If the earlier text cannot be reconstructed from this, the file is compared with its last commit.
 */
export interface OutsideEdit {
  file: string;
  movedFrom?: string;
  /** The whole text before the edit. */
  original?: string;
  replacements?: { old: string; text: string }[];
}

const MAX_FINDINGS = 6;

/** Returns undefined for a path that is outside the project or withheld. */
function pathIn(project: Project, file: string): string | undefined {
  try {
    const { realPath } = checkReadable(project, file);
    return /\p{Cc}/u.test(realPath) ? undefined : realPath;
  } catch {
    return undefined;
  }
}

/** Reverses the replacements. Returns undefined unless each new text occurs exactly once in the file. */
function takenBack(bytes: Buffer, replacements: NonNullable<OutsideEdit['replacements']>): string | undefined {
  let current = decodeText(bytes).replaceAll('\r\n', '\n');
  for (const { old, text } of replacements.toReversed()) {
    const parts = current.split(text.replaceAll('\r\n', '\n'));
    if (!text || parts.length !== 2) return undefined;
    current = parts.join(old);
  }
  return current;
}

async function changesOf(project: Project, edit: OutsideEdit): Promise<FileChange[]> {
  const { root, repository } = project;
  const [path, from] = [edit.file, edit.movedFrom ?? edit.file].map((file) => pathIn(project, file));
  if (!path || !from) return [];
  const after = readEntry(root, path);
  if (after && (after.kind !== 'file' || after.bytes.length > MAX_FILE_BYTES)) return [];
  const text = edit.original ?? (after && edit.replacements && takenBack(after.bytes, edit.replacements));
  const committed = text === undefined && repository ? await readBlobs(root, [`HEAD:./${from}`]) : [];
  const bytes = text === undefined ? committed[0] : Buffer.from(text);
  const before: Entry | undefined = bytes && { kind: 'file', mode: after?.mode ?? 0, bytes };
  if (from === path) return before || after ? [{ path, before, after }] : [];
  return before
    ? [
        { path: from, before },
        { path, after, movedFrom: from },
      ]
    : [{ path, after }];
}

/** Returns undefined unless the edit broke something, or touches code for which a mistake is remembered. */
export async function reviewOutsideEdit(
  project: Project,
  edits: readonly OutsideEdit[],
  call: Call,
): Promise<string | undefined> {
  const changes = (await Promise.all(edits.map((edit) => changesOf(project, edit)))).flat();
  const edited = await editedFiles(project, changes);
  if (edited.length === 0) return undefined;
  const inspected = await inspect(project, edited, call, { withTests: false });
  // These only list the calls of a function whose parameters changed, which is no sign that one broke.
  const findings = inspected.findings.filter(({ check }) => check !== 'signatures');
  const places = edited.flatMap(({ change: { path }, splices }) =>
    hunkRanges(splices).map(({ newStart, newCount }) => {
      const startLine = Math.max(newStart, 1);
      return { path, startLine, endLine: startLine + Math.max(newCount - 1, 0) };
    }),
  );
  const mistakes = new Set((await memoryNotes(project, places, call, 'mistake')).flat());
  const more = findings.length - MAX_FINDINGS;
  const lines = [
    ...(findings.length > 0 ? ['codelore: the edit was made, and leaves this to fix:'] : []),
    ...findings.slice(0, MAX_FINDINGS).map(({ ref, text }) => clip(`${ref} ${text}`, 300)),
    ...(more > 0 ? [`... and ${count(more, 'more problem')}`] : []),
    ...(mistakes.size > 0 ? ['codelore: a mistake is remembered for the edited code:'] : []),
    ...[...mistakes].slice(0, MAX_FINDINGS),
  ];
  return lines.join('\n') || undefined;
}
