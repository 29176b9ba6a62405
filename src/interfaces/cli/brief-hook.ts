// The hook that a client runs when a conversation or subagent starts. It prints the brief, and never fails.
import { brief as defined } from '../../operations/brief/brief.ts';
import type { Operation } from '../../operations/operation.ts';
import { answerText, perform } from '../../operations/perform.ts';
import { dialect, hookArguments, inProject, printContext, readEvent } from './hook-io.ts';

const brief = defined as unknown as Operation;
const context = await inProject(
  dialect === 'cursor' ? await readEvent() : undefined,
  async (project, call) =>
    `The project's brief, from codelore:\n${answerText(brief, {}, await perform(project, brief, {}, call))}`,
);
printContext(hookArguments.includes('subagent') ? 'SubagentStart' : 'SessionStart', context);
