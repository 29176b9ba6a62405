// A report as text: its summary, a page of findings, and what it leaves out.
import type { Budget } from '../../core/budget.ts';
import { renderPage } from '../../core/pages.ts';
import { clip } from '../../core/text.ts';
import type { Report } from './report.ts';
import type { AnalyzeResult } from './reports.ts';

const NOUNS: Partial<Record<AnalyzeResult['report'], string>> = {
  architecture: 'module',
  cycles: 'cycle',
  hotspots: 'file',
  orphans: 'file',
  cypher: 'row',
};

/** A file's name may hold a line break, and must not pass for a line of the answer. */
const plain = (text: string): string => clip(text.replace(/[\p{Cc}\u2028\u2029]/gu, ' '), 1000);

function architectureLines(result: AnalyzeResult, budget: Budget): string[] {
  if (result.report !== 'architecture' || result.offset > 0 || result.dependencies.length === 0) return [];
  const diagram = `\`\`\`mermaid\n${result.mermaid}\n\`\`\``;
  const shown = budget.share(0.5).spend(diagram) ? diagram : 'Raise the budget for the Mermaid diagram.';
  budget.charge(shown);
  return [shown];
}

export function renderReport(result: AnalyzeResult, _request: unknown, budget: Budget): string {
  const { summary, findings, remarks = [] }: Report = result;
  budget.charge(plain(summary));
  const said = budget.share(findings.length > 0 ? 0.4 : 1).take(remarks.map(plain));
  if (said.length < remarks.length) said.push('Raise the budget to see what this report leaves out.');
  budget.charge(said.join('\n'));
  const diagram = architectureLines(result, budget);
  const blocks = findings.map(({ ref, text }) => plain(ref ? `${ref}  ${text}` : text));
  const page = result.total > 0 ? [renderPage(blocks, result, budget, NOUNS[result.report] ?? 'finding')] : [];
  return [plain(summary), ...page, ...diagram, ...said].join('\n');
}
