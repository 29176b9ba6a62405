// `brief`: what is this project, and where did work stop?
import { z } from 'zod';
import { renderParts, shortBudget } from '../../features/brief/render.ts';
import { budget } from '../fields.ts';
import { defineOperation } from '../operation.ts';

export const brief = defineOperation({
  summary: 'Show what the project is, how to build and test it, and where work stopped, in 500 tokens.',
  input: z.strictObject({
    section: z
      .string()
      .trim()
      .max(200)
      .optional()
      .describe('One section in full, or a dotted path into it, such as commands.test'),
    full: z.boolean().optional().describe('Every section, in detail'),
    write: z.boolean().optional().describe('Save .codelore/project.json, a manifest that a team can commit'),
    budget,
  }),
  positional: ['section'],
  examples: ['brief', 'brief commands.test', 'brief --full', 'brief --write'],
  tool: {
    set: 'know',
    description: 'Start here: the project, its stack, build and test commands, git state, last handoff and memories.',
    arguments: { section: 'commands.test, status, handoff, dependencies, skills...', full: '' },
  },
  effect: 'reads',
  async run(project, input, call) {
    const survey = (await import('../../features/brief/survey.ts')).surveyOf(project, call);
    // Start git now, so that it runs while the sections load. A failure is thrown in the section that needs the result.
    if (!input.section && !input.write) void Promise.allSettled([survey.status(), survey.tree()]);
    return (await import('../../features/brief/brief.ts')).briefOf(survey, input);
  },
  render({ parts, written, gaps }, { section, full, budget: asked }, room) {
    if (written) return `Wrote ${written}.`;
    return renderParts(parts, section || full || asked ? room : shortBudget(gaps)) || `Nothing in ${section}.`;
  },
});
