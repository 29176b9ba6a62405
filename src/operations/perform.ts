// Runs an operation for any interface: validates the input, calls it, and renders the answer as text.
import { z } from 'zod';
import { Budget } from '../core/budget.ts';
import type { Call } from '../core/call.ts';
import { LoreError } from '../core/errors.ts';
import type { Gap } from '../core/gaps.ts';
import { problemsOf } from '../core/problems.ts';
import { clip } from '../core/text.ts';
import { refreshLocation } from '../platform/workspace/root.ts';
import { memoizeWeak, type Project } from '../project/project.ts';
import type { Operation, Result } from './operation.ts';

type Input = Record<string, unknown>;

/** Codex cuts a longer answer short. */
const DEFAULT_CHARACTERS = 10_000;
const DEFAULT_TOKENS = 3600;
const MAX_CHARACTERS_PER_TOKEN = 8;

export function parseInput(operation: Operation, raw: unknown): Input {
  // Some clients send null for each argument that the model left out.
  const given = z.record(z.string(), z.unknown()).safeParse(raw ?? {}).data;
  const parsed = operation.input.safeParse(
    given ? Object.fromEntries(Object.entries(given).filter(([, value]) => value != null)) : raw,
  );
  if (!parsed.success) throw new LoreError('invalid-input', problemsOf(parsed.error, operation.input));
  return parsed.data;
}

/** Warns reads if the files hold half of an interrupted change. Once there is none, this process stops checking. */
const interruption = memoizeWeak((project: Project) => {
  let isClear = false;
  return async (): Promise<Gap[]> => {
    if (isClear) return [];
    try {
      const hasData = await (await import('../project/data-folder.ts')).findDataFolder(project);
      const gaps = hasData
        ? await (await import('../features/edit/checkpoints/pending.ts')).interruptionGaps(project)
        : [];
      isClear = gaps.length === 0;
      return gaps;
    } catch {
      // Reading does not depend on the checkpoints. The next edit reports what is wrong with them.
      isClear = true;
      return [];
    }
  };
});

export async function perform(project: Project, operation: Operation, input: Input, caller: Call): Promise<Result> {
  const closed = (): LoreError => new LoreError('closed', 'This project was closed. Open it again.');
  if (project.signal.aborted) throw closed();
  // Node 20 leaks whatever `AbortSignal.any`, or a listener's `signal` option, attaches to a long-lived signal.
  const ended = new AbortController();
  const sources = [project.signal, caller.signal];
  const end = (): void => ended.abort(project.signal.aborted ? closed() : caller.signal.reason);
  for (const source of sources) source.addEventListener('abort', end);
  const call = { ...caller, signal: ended.signal };
  const run = async (): Promise<Result> => {
    if (typeof input.repository !== 'string') return operation.run(project, input, call);
    const { repositoryNamed } = await import('../project/repositories.ts');
    return operation.run(await repositoryNamed(project, input.repository), input, call);
  };
  try {
    caller.signal.throwIfAborted();
    await refreshLocation(project);
    const gaps = operation.effect === 'reads' ? await interruption(project)() : [];
    const result = await run();
    return gaps.length > 0 ? { ...result, gaps: [...gaps, ...result.gaps] } : result;
  } catch (error) {
    ended.signal.throwIfAborted();
    if (error instanceof LoreError && error.code === 'index-lost' && operation.effect === 'reads') return await run();
    const namesCode = (input.target ?? input.targets) !== undefined && input.repository === undefined;
    if (namesCode && error instanceof LoreError && error.code === 'not-found') {
      const { rootGaps } = await import('../platform/workspace/root-gaps.ts');
      for (const { message } of await rootGaps(project)) error.message += `\nnote: ${message}`;
    }
    throw error;
  } finally {
    for (const source of sources) source.removeEventListener('abort', end);
  }
}

export function answerText(operation: Operation, input: Input, result: Result): string {
  const asked = typeof input.budget === 'number' ? input.budget : undefined;
  const characters = asked ? asked * MAX_CHARACTERS_PER_TOKEN : DEFAULT_CHARACTERS;
  const budget = (): Budget => new Budget(asked ?? operation.tokens ?? DEFAULT_TOKENS, characters);
  const notes = budget()
    .share(0.4)
    .take(result.gaps.map(({ message }) => `note: ${clip(message, 600)}`));
  if (notes.length < result.gaps.length)
    notes.push(`note: ${result.gaps.length - notes.length} more gaps; raise the budget to see them.`);
  const room = budget();
  room.charge(notes.join('\n'));
  const text = operation.render(result, input, room);
  // A safety net: a renderer that keeps to its budget is never cut here.
  const most = characters - notes.join('\n').length - 1;
  const cut = '\n... cut; ask for less, or raise the budget';
  // An answer may open with a gap, which then needs no note.
  const unsaid = notes.filter((note) => !`note: ${text}`.startsWith(`${note}\n`));
  return [text.length > most ? clip(text, most - cut.length - 1) + cut : text, ...unsaid].join('\n');
}
