// What a client runs as a conversation starts: prints the brief in that client's form. It never fails the start.
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { LoreError, messageOf } from '../../core/errors.ts';
import { parseJson } from '../../core/parse-json.ts';
import { brief as defined } from '../../operations/brief/brief.ts';
import type { Operation } from '../../operations/operation.ts';
import { answerText, perform } from '../../operations/perform.ts';
import { CARRIED } from '../../platform/process/launch.ts';
import { openProject } from '../../project/project.ts';

const brief = defined as unknown as Operation;
const [dialect, ...variables] = process.argv.slice(2);
for (const name of CARRIED) {
  const given = variables.find((pair) => pair.startsWith(`${name}=`));
  if (given) process.env[name] = given.slice(name.length + 1);
}

async function briefText(): Promise<string | undefined> {
  // Cursor runs a user's hooks in its own folder; the others run them in the project.
  const event = dialect === 'cursor' ? parseJson((await text(process.stdin)).trim()) : undefined;
  const root = z.object({ workspace_roots: z.array(z.string()) }).safeParse(event).data?.workspace_roots[0];
  if (dialect === 'cursor' && !root) return undefined;
  const project = await openProject(root?.replace(/^\/(?=[a-z]:)/i, ''), { readOnly: true, offline: true });
  try {
    const call = { via: 'cli', signal: new AbortController().signal, maxWaitMs: 0, progress() {} } as const;
    return `The project's brief, from codelore:\n${answerText(brief, {}, await perform(project, brief, {}, call))}`;
  } finally {
    await project.close();
  }
}

const context = await briefText().catch((error: unknown) => {
  if (!(error instanceof LoreError && error.code === 'bad-root')) console.error(`codelore: ${messageOf(error)}`);
});
const forms: Record<string, object> = {
  gemini: { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: context } },
  cursor: { additional_context: context },
};
const form = forms[dialect ?? ''];
if (form || context) console.log(form ? JSON.stringify(form) : context);
