// What the hooks that add context share: their arguments, the project, and each client's form of output.
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import type { Call } from '../../core/call.ts';
import { LoreError, messageOf } from '../../core/errors.ts';
import { parseJson } from '../../core/parse-json.ts';
import { FORWARDED_VARIABLES } from '../../platform/process/launch.ts';
import { enclosingRepository } from '../../platform/workspace/root.ts';
import { openProject, type Project } from '../../project/project.ts';

export const [dialect, ...hookArguments] = process.argv.slice(2);

export const readEvent = async (): Promise<unknown> => parseJson((await text(process.stdin)).trim());

/** Returns undefined outside a project or on any failure, since a hook must never disturb the client. */
export async function inProject(
  event: unknown,
  work: (project: Project, call: Call) => Promise<string | undefined>,
): Promise<string | undefined> {
  z.config({ jitless: true });
  for (const name of FORWARDED_VARIABLES) {
    const given = hookArguments.find((pair) => pair.startsWith(`${name}=`));
    if (given) process.env[name] = given.slice(name.length + 1);
  }
  // Cursor runs a user's hooks in its own folder; the others run them in the project.
  const roots = z.object({ workspace_roots: z.array(z.string()) }).safeParse(event).data?.workspace_roots;
  const named = roots?.[0]?.replace(/^\/(?=[a-z]:)/i, '');
  if (dialect === 'cursor' && !named) return undefined;
  try {
    const root = named ?? (await enclosingRepository())?.top;
    const project = await openProject(root, { readOnly: true, offline: true });
    const call: Call = { via: 'cli', signal: project.signal, maxWaitMs: 0, progress() {} };
    return await work(project, call).finally(() => project.close());
  } catch (error) {
    if (!(error instanceof LoreError && error.code === 'bad-root')) console.error(`codelore: ${messageOf(error)}`);
    return undefined;
  }
}

export function printContext(hookEventName: string, context: string | undefined): void {
  if (!context) {
    if (dialect === 'gemini' || dialect === 'cursor') console.log('{}');
  } else if (dialect === 'cursor') console.log(JSON.stringify({ additional_context: context }));
  else if (hookEventName === 'SessionStart' && dialect !== 'gemini') console.log(context);
  else console.log(JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext: context } }));
}
