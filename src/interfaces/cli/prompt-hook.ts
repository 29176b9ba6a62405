// The hook that a client runs on each prompt. It appends the prompt, masked, to the log. Output would reach the model
// and a status of 2 would block the prompt, so it prints nothing and always exits 0.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { appendPrompt, mentionedIssues } from '../../features/work/prompt-log.ts';
import { ownFolders } from '../../platform/config/folders.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';

const MAX_INPUT = 5_000_000;
const MAX_KEPT = 20_000;
/** More is scanned than kept, so that a secret which starts before the cut is recognised. */
const MAX_SCANNED = 2 * MAX_KEPT;

const leave = (): never => process.exit(0);
process.on('uncaughtException', leave);
setTimeout(leave, 2000).unref();

const [client = '', ...variables] = process.argv.slice(2);
for (const pair of variables) {
  const [, name, value] = /^((?:CODELORE|XDG)_\w+)=(.*)$/s.exec(pair) ?? [];
  if (name) process.env[name] = value;
}

async function capture(input: string): Promise<void> {
  const { prompt, cwd = process.cwd() }: { prompt: string; cwd?: string } = JSON.parse(input.trim());
  // Gemini CLI puts the output of other hooks before the user's words.
  const typed = prompt
    .replace(/^\s*<hook_context>.*?<\/hook_context>/s, '')
    .trim()
    .slice(0, MAX_SCANNED);
  if (!typed) return;
  const masked = maskSecrets(typed);
  const [now, text] = [new Date(), masked.slice(0, MAX_KEPT)];
  const id = `${now.getTime()}-${process.pid}`;
  appendPrompt(cwd, { version: 1, id, time: now.toISOString(), client, text, hadSecret: masked !== typed });
  // This is only a quick check, so that most prompts start no second process. That process reads the settings properly.
  if (
    mentionedIssues(text).length > 0 &&
    readFileSync(join(ownFolders().config, 'config.json'), 'latin1').replaceAll('\0', '').includes('mirrorPrompts')
  )
    (await import('../../platform/process/detached.ts')).startDetached('mirror-hook', [cwd, id]);
}

let input = '';
process.stdin
  .setEncoding('utf8')
  .on('data', (part: string) => {
    if (input.length < MAX_INPUT) input += part;
  })
  .on('end', () => capture(input).then(leave, leave));
