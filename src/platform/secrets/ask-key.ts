// Takes a key from a hidden prompt or from standard input. Arguments would show in shell history and process lists.
import { LoreError } from '../../core/errors.ts';
import { decodeText } from '../../core/text.ts';

const MAX_BYTES = 16_384;

async function prompted(name: string, signal: AbortSignal): Promise<string> {
  const { password } = await import('@clack/prompts');
  const answer = await password({ message: `Key for ${name}`, output: process.stderr, signal });
  return typeof answer === 'string' ? answer : '';
}

async function piped(signal: AbortSignal): Promise<string> {
  signal.addEventListener('abort', () => process.stdin.destroy());
  let bytes = Buffer.alloc(0);
  for await (const part of process.stdin) {
    bytes = Buffer.concat([bytes, part]);
    if (bytes.length > MAX_BYTES)
      throw new LoreError('invalid-input', 'A key has at most 16 kB. Pipe in the key alone.');
  }
  return decodeText(bytes);
}

export async function askKey(name: string, signal: AbortSignal): Promise<string> {
  const key = (await (process.stdin.isTTY ? prompted(name, signal) : piped(signal))).trim();
  if (/^[!-~]+$/.test(key)) return key;
  const problem = key ? 'A key is one word of plain ASCII' : 'No key was given';
  throw new LoreError(
    'invalid-input',
    `${problem}, so nothing was stored. Type it at the prompt, or pipe it in alone.`,
  );
}
