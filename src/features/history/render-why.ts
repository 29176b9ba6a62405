// The answer of `why` as text: each piece of evidence under its reference, a mechanical commit in one line.
import type { Budget } from '../../core/budget.ts';
import { quoted } from '../../core/listing.ts';
import { renderPage } from '../../core/pages.ts';
import type { Evidence, WhyRequest, WhyResult } from './evidence.ts';

function block({ ref, about, quote, mechanical }: Evidence): string {
  return mechanical ? `${ref}  ${about}  ${quoted(quote)}` : `${ref}  ${about}\n${quoted(quote)}\n`;
}

export function renderWhy(result: WhyResult, { asOf }: WhyRequest, budget: Budget): string {
  const heading = [
    ...new Set(result.subjects.map(({ ref, text }) => (text ? `${ref}  ${text}` : ref))),
    ...(result.asOf ? [`as of ${asOf} (${result.asOf})`] : []),
  ].join('\n');
  budget.charge(`${heading}\n`);
  const body =
    result.total === 0
      ? 'No commit, discussion or design record gives a reason.'
      : renderPage(result.evidence.map(block), result, budget, 'source');
  return `${heading}\n\n${body}`.trimStart();
}
