// Renders the end of a trace: uses that are not calls, mentions, and the totals of all lines that hold the name.
import type { Budget } from '../../core/budget.ts';
import { numbered } from '../../core/listing.ts';
import { count, someOf } from '../../core/phrases.ts';
import { OCCURRENCE_KINDS, type OccurrenceKind } from './explanation.ts';
import type { LineSums, Mention, TraceRequest, TraceResult } from './trace-result.ts';

const MENTIONS_SHOWN = 5;
const ALIASES_SHOWN = 2;
/** The share of the budget for this part of a trace. The edges get the rest. */
const SHARE_OF_BUDGET = 0.4;

const LABELS: Record<OccurrenceKind, [one: string, many?: string]> = {
  call: ['call'],
  reference: ['use'],
  import: ['import'],
  possible: ['possible', 'possible'],
  mention: ['not linked', 'not linked'],
  definition: ['definition'],
  'other-definition': ['of another definition', 'of other definitions'],
  library: ['of a library', 'of libraries'],
  'other-code': ['of unrelated code', 'of unrelated code'],
  local: ['local variable'],
  key: ['key or keyword', 'keys or keywords'],
  text: ['in plain text', 'in plain text'],
  comment: ['in comments or docs', 'in comments or docs'],
};

function partsOf({ counts, others }: LineSums, namesOthers: boolean): string {
  const partOf = (kind: OccurrenceKind, amount: number): string =>
    kind === 'other-definition' && namesOthers && others.length > 0
      ? `${count(amount, 'of', 'of')} ${someOf(others, others.slice(0, 2).join().length > 50 ? 1 : 2).replace(', ', ' or ')}`
      : count(amount, ...LABELS[kind]);
  return OCCURRENCE_KINDS.flatMap((kind) => (counts[kind] ? partOf(kind, counts[kind]) : [])).join(', ');
}

function sumLines(sums: readonly LineSums[], { path }: TraceRequest): string[] {
  const [own, ...aliases] = sums.filter(({ total }) => total > 0);
  if (!own) return [];
  const rest = aliases.slice(ALIASES_SHOWN).map(({ name }) => name);
  return [
    `${own.total > 1 ? 'All ' : ''}${count(own.total, 'line')} with ${own.name}${path ? ` in ${path}` : ''}: ${partsOf(own, true)}.`,
    ...aliases
      .slice(0, ALIASES_SHOWN)
      .map((alias) => `As ${alias.name}, ${count(alias.total, 'line')}: ${partsOf(alias, false)}.`),
    ...(rest.length > 0 ? [`Also counted as ${someOf(rest)}.`] : []),
  ];
}

/** Names a file, and gives a reason, only where it differs from that of the line before. */
export function mentionLines(mentions: readonly (Omit<Mention, 'reason'> & { reason?: string })[]): string[] {
  return mentions.map(({ path, line, text, reason }, index) => {
    const previous = mentions[index - 1];
    const note = reason && reason !== previous?.reason ? `  | ${reason}` : '';
    return `${path === previous?.path ? '' : `${path}\n`}${numbered(line, text, 110)}${note}`;
  });
}

function section(title: string, lines: readonly string[], total: number, advice: string, budget: Budget): string[] {
  if (total === 0) return [];
  const shown = budget.take(lines);
  const more = shown.length < total ? ` (${shown.length} of ${total}; ${advice})` : '';
  return ['', `${title}${more}:`, ...shown];
}

/** Charges the budget for the lines that it returns. */
export function renderAccount(result: TraceResult, request: TraceRequest, budget: Budget): string[] {
  const { otherUses, mentions, sums } = result;
  const sumOf = (...kinds: OccurrenceKind[]): number =>
    kinds.reduce((all, kind) => all + sums.reduce((sum, { counts }) => sum + (counts[kind] ?? 0), 0), 0);
  const listsAll = request.direction === 'references';
  const share = budget.share(result.total > 0 ? SHARE_OF_BUDGET : 0.8);
  const seeAll = 'direction "references" lists all';
  const uses = mentionLines(otherUses.map(({ site }) => site));
  const doubts = mentionLines(listsAll || request.limit ? mentions : mentions.slice(0, MENTIONS_SHOWN));
  const lines = [
    ...section(
      'Used without a call',
      uses,
      uses.length > 0 ? Math.max(uses.length, sumOf('reference')) : 0,
      seeAll,
      share,
    ),
    ...(listsAll
      ? section(
          'Not linked',
          doubts,
          Math.max(mentions.length, sumOf('mention', 'text', 'comment')),
          '`path` narrows them',
          share,
        )
      : section('Not linked', doubts, Math.max(mentions.length, sumOf('mention')), seeAll, share)),
  ];
  const closing = sumLines(sums, request);
  const all = [...lines, ...(lines.length > 0 && closing.length > 0 ? [''] : []), ...closing];
  budget.charge(all.join('\n'));
  return all;
}
