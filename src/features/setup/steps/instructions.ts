// Adds four lines to the project's instruction file. Subagents see those, but not the server's instructions.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { checkReadable } from '../../../platform/workspace/access.ts';
import { cutBlock, putBlock, type Range } from '../blocks.ts';
import { type Draft, openDraft, unusable } from '../draft.ts';
import { readRecord } from '../record.ts';
import type { Edit, Step } from '../step.ts';

const SHARED = 'AGENTS.md';
const [OPEN, CLOSE] = ['<!-- codelore -->', '<!-- /codelore -->'];
const LINES = [
  'codelore indexes this repository. Each command below is also an MCP tool of the same name.',
  '`codelore brief` gives the stack, the test command and the last handoff; `codelore search "words"` gives ranked source.',
  '`codelore trace NAME` lists callers, `codelore impact` the tests that a change reaches, `codelore why NAME` the history.',
  '`codelore remember "text" --about NAME` keeps a lesson with that code for later conversations.',
].join('\n');

function rangeIn({ file, text }: Draft): Range | undefined {
  const marks = [...text.matchAll(/^<!-- \/?codelore -->(?=[ \t]*\r?$)/gm)];
  const [open, close] = marks;
  if (!open) return undefined;
  if (marks.length === 2 && open[0] === OPEN && close?.[0] === CLOSE)
    return { start: open.index, end: close.index + CLOSE.length };
  throw unusable(file, `it needs one ${OPEN} and then one ${CLOSE}, or neither. Correct it.`);
}

function cutLines(draft: Draft): void {
  const range = rangeIn(draft);
  if (range) draft.text = cutBlock(draft.text, range);
}

function fourLines(file: string, corrects = false): Edit {
  return {
    file,
    what: 'four lines on codelore',
    corrects,
    add(draft) {
      // A team may have reworded them, and a formatter may have wrapped them.
      if (!rangeIn(draft)) draft.text = putBlock(draft.text, [OPEN, LINES, CLOSE].join('\n'));
      return LINES;
    },
    remove: cutLines,
  };
}

function importOfShared(file: string): Edit {
  return {
    file,
    what: `import of ${SHARED}, which this file hides from the client`,
    corrects: true,
    add(draft) {
      draft.text = putBlock(draft.text, [OPEN, `@${SHARED}`, CLOSE].join('\n'), rangeIn(draft));
      return `@${SHARED}`;
    },
    remove: cutLines,
  };
}

/** Whether the file exists only because a set-up, this user's or a teammate's, put the four lines in it. */
function isMadeBySetup(draft: Draft): boolean {
  const range = rangeIn(draft);
  return !!range && (!cutBlock(draft.text, range).trim() || readRecord().files[draft.file]?.isNew === true);
}

export const instructions: Step = ({ reads }, project, { mode }) => {
  if (reads.length === 0) return [];
  const exists = (path: string): boolean => existsSync(join(project.root, path));
  const fileAt = (path: string): string => checkReadable(project, path).absolute;
  const inPlace = (): Edit[] => [...new Set([...reads, SHARED])].filter(exists).map((path) => fourLines(fileAt(path)));
  if (mode === 'remove') return inPlace();

  // A new file beside one that the client falls back on would hide that one from it.
  const path = reads.find(exists) ?? (reads.includes(SHARED) ? SHARED : (reads[0] as string));
  const own = openDraft(fileAt(path));
  const shared = exists(SHARED) ? openDraft(fileAt(SHARED)) : undefined;
  if (shared && shared.file !== own.file) {
    if (/^@(?:\.\/)?AGENTS\.md\s*$/m.test(own.text)) return [fourLines(shared.file)];
    if (reads.includes(SHARED) && path.endsWith('CLAUDE.md') && isMadeBySetup(own))
      return [importOfShared(own.file), fourLines(shared.file, true)];
    // The lines are only in a file that this client does not read.
    if (!own.bytes && rangeIn(shared)) return [fourLines(own.file, true)];
  }
  return mode === 'add' ? [fourLines(own.file)] : inPlace();
};
