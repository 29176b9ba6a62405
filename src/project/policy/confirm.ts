// Asks the person who typed the command.
import type { Call } from '../../core/call.ts';

export function canAsk({ via }: Call): boolean {
  return via === 'cli' && !!process.stdin.isTTY && !!process.stderr.isTTY;
}

/** Ctrl+C ends the command, so it never counts as an answer. */
export async function confirm(question: string, { signal }: Call, preview = '', usual = true): Promise<boolean> {
  const prompts = await import('@clack/prompts');
  if (preview) process.stderr.write(`${preview.replace(/(?!\n)\p{Cc}/gu, '?')}\n`);
  const answer = await prompts.confirm({ message: question, initialValue: usual, output: process.stderr, signal });
  if (typeof answer !== 'boolean') throw new Error('Interrupted.');
  return answer;
}
