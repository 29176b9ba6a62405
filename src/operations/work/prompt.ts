// `prompt` prints the text of a built-in command. An agent cannot fetch an MCP prompt by itself, so one command uses
// this to call another.
import { z } from 'zod';
import { COMMANDS, commandText } from '../../features/work/commands.ts';
import { defineOperation } from '../operation.ts';

export const prompt = defineOperation({
  summary: 'Print one of the commands for agents, such as build, for an agent that has neither skills nor MCP prompts.',
  input: z.strictObject({ name: z.enum(COMMANDS).describe('The command') }),
  positional: ['name'],
  examples: ['prompt build'],
  effect: 'reads',
  rootless: true,
  run: async (_project, { name }) => ({
    text: commandText(name)
      .replace(/^---\n.*?\n---\n/s, '')
      .replace(/^.*\$ARGUMENTS$/m, '')
      .trim(),
    gaps: [],
  }),
  render: ({ text }) => text,
});
