// Copies a captured prompt to the issues that it mentions, in projects for which the user has asked for that.
import type { Call } from '../../core/call.ts';
import { onStatus } from '../../platform/forge/failure.ts';
import { forgeRemote } from '../../platform/forge/remote.ts';
import { audited } from '../../project/policy/audited.ts';
import type { Project } from '../../project/project.ts';
import { openTracker, placeOf } from './forge.ts';
import { keyOf, originOf, postable } from './post-text.ts';
import { commentOnce } from './posts.ts';
import { mentionedIssues, readPrompts } from './prompt-log.ts';

const MAX_ISSUES = 5;
/** If one secret was recognised, the prompt may hold another that was not, so none of it is copied. */
const PLACEHOLDER = 'A prompt mentioned this issue. It held a secret, so it is not copied here.';

/** In a code block, `@src/file.ts` notifies nobody. */
function fenced(text: string): string {
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}text\n${text}\n${fence}`;
}

export async function mirrorPrompt(project: Project, id: string, call: Call): Promise<void> {
  const { root, settings } = project;
  const remote = await forgeRemote(root, settings.forges);
  const prompt = readPrompts(root).findLast((captured) => captured.id === id);
  if (
    !remote ||
    !prompt ||
    !settings.mirrorPrompts.some((place) => place.toLowerCase() === placeOf(remote).toLowerCase())
  )
    return;
  const numbers = mentionedIssues(prompt.text, remote).slice(0, MAX_ISSUES);
  if (numbers.length === 0) return;
  const text = prompt.hadSecret ? PLACEHOLDER : fenced(postable(prompt.text));
  const title = `Mirror a prompt to issue ${numbers.join(', ')} in ${placeOf(remote)}`;
  await audited(project, call, { title, detail: text, destructive: false }, async () => {
    const tracker = await openTracker(project, remote, call);
    const origin = { ...(await originOf(project, call)), client: prompt.client };
    for (const number of numbers) {
      const ticket = await tracker.issue(number).catch(onStatus([404, 410], undefined));
      if (ticket?.kind === 'issue')
        await commentOnce(tracker, ticket, text, { type: 'prompt', key: keyOf('prompt', id) }, origin);
    }
  });
}
