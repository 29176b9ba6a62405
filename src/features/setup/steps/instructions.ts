// Four lines in the project's instruction file. Subagents get those, and not the server's instructions.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { admit } from '../../../platform/workspace/access.ts';
import { cutBlock, putBlock, type Range } from '../blocks.ts';
import { type Draft, openDraft, unusable } from '../draft.ts';
import type { Step } from '../step.ts';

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

export const instructions: Step = ({ reads }, project, { mode }) => {
  const exists = (path: string): boolean => existsSync(join(project.root, path));
  const chosen = (): string[] => {
    // A new file beside one that the client falls back on would hide that one from it.
    const path = reads.find(exists) ?? (reads.includes(SHARED) ? SHARED : reads[0]);
    if (!path) return [];
    const importsShared =
      exists(SHARED) && /^@(?:\.\/)?AGENTS\.md\s*$/m.test(openDraft(admit(project, path).absolute).text);
    return [importsShared ? SHARED : path];
  };
  const paths = mode === 'add' ? chosen() : [...reads, ...(reads.length > 0 ? [SHARED] : [])].filter(exists);
  return paths.map((path) => ({
    file: admit(project, path).absolute,
    what: 'four lines on codelore',
    add(draft) {
      const range = rangeIn(draft);
      // A team may have reworded them, and a formatter may have wrapped them.
      if (!range) draft.text = putBlock(draft.text, [OPEN, LINES, CLOSE].join('\n'));
      return LINES;
    },
    remove(draft) {
      const range = rangeIn(draft);
      if (range) draft.text = cutBlock(draft.text, range);
    },
  }));
};
