// Asks for approval in this process's own terminal, one question at a time.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { styleText } from 'node:util';
import type { Asker, Question, Verdict } from '../../core/caller.ts';
import { truncated } from './visible.ts';

export interface TerminalOptions {
  /** Called after `q`, which refuses the open question and leaves all later ones unanswered. */
  onQuit?: () => void;
  /** Whether `a` is offered. Only a server lives long enough to honour it. */
  always?: boolean;
}

/** Lines that were typed before the question appeared are read and discarded during this time. */
const DRAIN_MS = 100;

function colouredDiff(detail: string): string {
  if (!process.stderr.hasColors()) return detail;
  return detail.replace(/^[+-].*/gm, (line) =>
    styleText(line[0] === '+' ? 'green' : 'red', line, { validateStream: false }),
  );
}

async function askInTerminal(question: Question, withdrawn: AbortSignal, always: boolean): Promise<Verdict | 'quit'> {
  const { id, client, title, detail } = question;
  const say = (text: string): boolean => process.stderr.write(text);
  const choices = `y once, ${always ? 'a always for this client until restart, ' : ''}n no, d full diff, q quit`;
  // The terminal's own line editing stays on, so an answer needs Enter and Ctrl+C works as ever.
  const lines = createInterface({ input: process.stdin, terminal: false, signal: withdrawn });
  const closed = new Promise<Verdict>((resolve) => lines.once('close', () => resolve('unanswered')));
  await sleep(DRAIN_MS);
  if (withdrawn.aborted) return 'unanswered';
  const prompt = (): boolean => say(`${title}\nApprove? [${choices}] `);
  say(`\nRequest ${id} from ${client}\n${colouredDiff(truncated(detail, 40, 4000, 'd shows all'))}\n\n`);
  prompt();
  const answered = new Promise<Verdict | 'quit'>((resolve) =>
    lines.on('line', (line) => {
      const word = line.trim().toLowerCase();
      if (/^y(?:es)?$/.test(word)) resolve('yes');
      else if (/^no?$/.test(word)) resolve('no');
      else if (/^a(?:lways)?$/.test(word) && always) resolve('always');
      else if (/^q(?:uit)?$/.test(word)) resolve('quit');
      else {
        if (/^d(?:iff)?$/.test(word)) say(`${colouredDiff(detail.trimEnd())}\n\n`);
        prompt();
      }
    }),
  );
  const verdict = await Promise.race([answered, closed]);
  lines.close();
  if (verdict === 'unanswered') say(`\nRequest ${id} no longer waits for an answer here.\n`);
  return verdict;
}

/** Returns undefined if there is no terminal. Create only one for the whole process. */
export function terminalAsker({ onQuit, always = true }: TerminalOptions = {}): Asker | undefined {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let hasQuit = false;
  const turn = async (question: Question, withdrawn: AbortSignal): Promise<Verdict> => {
    if (hasQuit || withdrawn.aborted || process.stdin.readableEnded) return 'unanswered';
    const verdict = await askInTerminal(question, withdrawn, always);
    if (verdict !== 'quit') return verdict;
    hasQuit = true;
    onQuit?.();
    return 'no';
  };
  return {
    way: 'terminal',
    ask: (question, withdrawn) =>
      new Promise((resolve, reject) => {
        // A question that is withdrawn while queued must not wait for those before it.
        withdrawn.addEventListener('abort', () => resolve('unanswered'));
        queue = queue.then(() => turn(question, withdrawn)).then(resolve, reject);
      }),
  };
}
