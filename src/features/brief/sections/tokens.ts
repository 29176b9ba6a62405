// The tokens that an agent reads before the user's first message, with a grade for each kind.
import { estimateTokens } from '../../../core/budget.ts';
import { count } from '../../../core/phrases.ts';
import { oneLine } from '../../../platform/secrets/one-line.ts';
import { renderParts, shortBudget } from '../render.ts';
import { defineSection } from '../section.ts';
import type { Survey } from '../survey.ts';

type Grade = 'A' | 'B' | 'C' | 'D';

export interface Cost {
  tokens: number;
  grade: Grade;
  /** The costliest first. */
  items: { name: string; tokens: number }[];
}

export interface Costs {
  total: number;
  grade: Grade;
  kinds: Record<keyof typeof KINDS, Cost>;
}

/** `good` is the most for an A. A B is up to twice that, and a C four times. */
const KINDS = {
  brief: { label: 'Brief', good: 500, advice: '' },
  tools: { label: 'Tool list', good: 4000, advice: '`serve --tools know` offers fewer.' },
  instructions: {
    label: 'Instruction files',
    good: 2000,
    advice: 'Move what concerns some code into memories about it.',
  },
  skills: { label: 'Skills', good: 1000, advice: 'Remove unused skills, or shorten their descriptions.' },
};
const GOOD_TOTAL = Object.values(KINDS).reduce((sum, { good }) => sum + good, 0);

const gradeOf = (tokens: number, good: number): Grade =>
  tokens <= good ? 'A' : tokens <= good * 2 ? 'B' : tokens <= good * 4 ? 'C' : 'D';

function costOf(kind: keyof typeof KINDS, texts: readonly { path: string; text: string }[]): Cost {
  const items = texts.map(({ path, text }) => ({ name: oneLine(path, 120), tokens: estimateTokens(text) }));
  const tokens = items.reduce((sum, item) => sum + item.tokens, 0);
  return { tokens, grade: gradeOf(tokens, KINDS[kind].good), items: items.sort((a, b) => b.tokens - a.tokens) };
}

/** The tool list is fetched from a real server, since settings and CONTEXT.md decide what it offers. */
async function toolCost({ project: { root }, call }: Survey): Promise<Cost> {
  const [{ launchOf }, { bareEnvironment, probe }] = await Promise.all([
    import('../../../platform/process/launch.ts'),
    import('../../../platform/process/probe.ts'),
  ]);
  const launch = launchOf('codelore', ['serve', root]);
  const env = { ...bareEnvironment(), ...launch.env };
  const { instructions, tools } = await probe({ ...launch, env }, { cwd: root, signal: call.signal });
  // A run of JSON's punctuation is one token, where the estimate for code would count two.
  const listed = tools.map((tool) => ({
    path: tool.name,
    text: JSON.stringify(tool).replace(/["{}[\]:,]{2,4}/g, ','),
  }));
  return costOf('tools', [...listed, { path: 'instructions', text: instructions }]);
}

async function briefCost(survey: Survey): Promise<Cost> {
  const { parts, gaps } = await (await import('../brief.ts')).briefOf(survey, {});
  const text = [renderParts(parts, shortBudget(gaps)), ...gaps.map(({ message }) => `note: ${message}`)].join('\n');
  return { ...costOf('brief', [{ path: 'brief', text }]), items: [] };
}

export const tokens = defineSection<Costs>({
  async gather(survey) {
    const { INSTRUCTION_FILES, SKILL_FILES, preloadedTexts } = await import('../preloaded-texts.ts');
    const [brief, tools] = await Promise.all([briefCost(survey), toolCost(survey)]);
    // Only its front matter is loaded until a skill is used.
    const skills = preloadedTexts(survey, SKILL_FILES).map(({ path, text }) => ({
      path: path.replace(/\/SKILL\.md$/, ''),
      text: /^---\n(.*?)\n---/s.exec(text.trimStart())?.[1] ?? '',
    }));
    const instructions = costOf('instructions', preloadedTexts(survey, INSTRUCTION_FILES));
    const kinds = { brief, tools, instructions, skills: costOf('skills', skills) };
    const total = Object.values(kinds).reduce((sum, kind) => sum + kind.tokens, 0);
    return { total, grade: gradeOf(total, GOOD_TOTAL), kinds };
  },
  lines: ({ total, grade, kinds }) => [
    `${grade}  About ${count(total, 'token')} at the start of a conversation, at most`,
    ...Object.entries(KINDS).map(([name, { label, advice }]) => {
      const { tokens, grade, items } = kinds[name as keyof typeof KINDS];
      const largest = items.slice(0, 4).map((item) => `${item.name} ${item.tokens}`);
      if (items.length > 4) largest.push(`${items.length - 4} more`);
      const detail = largest.length > 0 ? ` (${largest.join(', ')})` : '';
      return `${grade}  ${label}: ${tokens}${detail}${grade === 'A' ? '' : `. ${advice}`}`;
    }),
  ],
});
