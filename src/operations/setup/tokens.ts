// `tokens` shows what a conversation costs before it starts.
import { z } from 'zod';
import { defineOperation } from '../operation.ts';

export const tokens = defineOperation({
  summary: 'Grade what the brief, the tool list, instruction files and skills cost an agent.',
  input: z.strictObject({}),
  effect: 'reads',
  async run(project, _input, call) {
    const survey = (await import('../../features/brief/survey.ts')).surveyOf(project, call);
    const { tokens: section } = await import('../../features/brief/sections/tokens.ts');
    const costs = await section.gather(survey, true);
    return { ...costs, lines: section.lines(costs, true), gaps: survey.gaps };
  },
  render: ({ lines }) => lines.join('\n'),
});
