// Fits a brief to its budget. Every section gets its first line before any gets a second.
import { Budget, estimateTokens } from '../../core/budget.ts';
import type { Gap } from '../../core/gaps.ts';
import type { Part } from './brief.ts';

/** Each further line of a section has this much lower priority. */
const LATER = 2.5;

const SHORT_TOKENS = 500;

/** The budget of the short brief, minus the tokens of its gaps. */
export function shortBudget(gaps: readonly Gap[]): Budget {
  const budget = new Budget(SHORT_TOKENS);
  for (const { message } of gaps) budget.charge(`note: ${message}`);
  return budget;
}

export function renderParts(parts: readonly Part[], budget: Budget): string {
  const whole = parts.flatMap(({ lines }) => lines).join('\n');
  if (budget.share(1).spend(whole)) return whole;
  const footer = (names: readonly string[]): string =>
    parts.length > 1 ? `More with section: ${names.join(', ')}` : '... cut; raise the budget for the rest';
  const queue = parts
    .flatMap((part) => part.lines.map((line, index) => ({ part, line, index, urgency: part.priority + index * LATER })))
    .sort((a, b) => a.urgency - b.urgency);
  const names = parts.map(({ name }) => name);
  // A very small budget is better spent on a line than on the names of what is missing.
  const most = estimateTokens(footer(names)) * 4 < budget.tokens ? names.length : 2;
  budget.charge(footer(names.toSorted((a, b) => b.length - a.length).slice(0, most)));
  const shown = new Map<Part, number>();
  for (const { part, line, index } of queue) {
    if ((shown.get(part) ?? 0) === index && budget.spend(line)) shown.set(part, index + 1);
  }
  const cut = parts.filter((part) => (shown.get(part) ?? 0) < part.lines.length).map(({ name }) => name);
  const lines = parts.flatMap((part) => part.lines.slice(0, shown.get(part) ?? 0));
  return [...lines, ...(cut.length > 0 ? [footer(cut.slice(0, most))] : [])].join('\n');
}
