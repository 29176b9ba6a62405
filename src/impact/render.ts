// An impact as text. Each part has a share of the budget, and says what it left out.
import type { Budget } from '../core/budget.ts';
import { numbered } from '../core/listing.ts';
import { count, someOf } from '../core/phrases.ts';
import { clip } from '../core/text.ts';
import type { ChangedSymbol, ImpactRequest, ImpactResult, NamedTest, ReviewedFile, Use } from './result.ts';

const MARKS: Record<ChangedSymbol['change'], string> = {
  target: '',
  modified: '',
  added: ' (new)',
  signature: ' (parameters)',
  deleted: ' (deleted)',
};

const nameIn = (ref: string): string => ref.slice(ref.indexOf('#') + 1);
const pathIn = (ref: string): string => ref.split('#', 1)[0] ?? ref;

/** A heading with the count, then the entries that fit in that share of what is left. */
function section(title: string, entries: readonly string[], total: number, budget: Budget, share: number): string[] {
  if (total === 0) return [];
  const heading = (shown: number): string => `${title} (${shown < total ? `${shown} of ${total}` : total}):`;
  budget.charge(`\n${heading(0)}`);
  const shown = budget.share(share).take(entries);
  budget.charge(shown.join('\n'));
  return ['', heading(shown.length), ...shown];
}

/** Names the file only where it differs from that of the entry before. */
function underFiles<Item>(
  items: readonly Item[],
  pathOf: (item: Item) => string,
  line: (item: Item) => string,
): string[] {
  return items.map((item, index) => {
    const isSameFile = index > 0 && pathOf(items[index - 1] as Item) === pathOf(item);
    return isSameFile ? line(item) : `${pathOf(item)}\n${line(item)}`;
  });
}

function changedLines(changed: readonly ChangedSymbol[]): string[] {
  return changed.map(({ ref, change }, index) => {
    const isSameFile = ref.includes('#') && pathIn(changed[index - 1]?.ref ?? '') === pathIn(ref);
    return `${isSameFile ? `  #${clip(nameIn(ref), 100)}` : clip(ref, 200)}${MARKS[change]}`;
  });
}

function useLine({ ref, uses, site, certainty, depth }: Use, isOnlyChange: boolean): string {
  const notes = [
    ...(ref.includes('#') ? [`in ${clip(nameIn(ref), 80)}`] : []),
    ...(depth > 1 || !isOnlyChange ? [`→ ${nameIn(uses)}`] : []),
    ...(certainty === 'exact' ? [] : [certainty]),
  ];
  return `${numbered(site.line, site.text, 90)}${notes.length > 0 ? `  | ${notes.join(', ')}` : ''}`;
}

function testLine({ line, name, reaches, via, certainty, depth }: NamedTest, isOnlyChange: boolean): string {
  const notes = [
    ...(depth === 0 && certainty !== 'possible' ? ['changed'] : isOnlyChange ? [] : [`→ ${clip(nameIn(reaches), 60)}`]),
    ...(via ? [`via ${nameIn(via)}`] : []),
    ...(certainty === 'possible' ? [certainty] : []),
  ];
  return `${numbered(line, name, 100)}${notes.length > 0 ? `  | ${notes.join(', ')}` : ''}`;
}

function diffBlocks({ path, oldPath, status, added, removed, omitted, hunks, within }: ReviewedFile): string[] {
  const heading = `${status} ${oldPath ? `${oldPath} -> ` : ''}${path}  +${added} -${removed}${omitted ? `  (not shown: ${omitted})` : ''}`;
  // What a deleted file held matters less than who still uses it.
  const shown = status === 'deleted' ? [] : hunks;
  return [
    heading,
    ...shown.flatMap(({ newStart, lines }, index) => [
      `@@ ${newStart} ${within[index] ?? ''}`.trimEnd(),
      ...lines.map((line) => clip(line, 200).trimEnd()),
    ]),
  ];
}

/** Small files show whole; the large ones share what is left. */
function diffLines(files: readonly ReviewedFile[], budget: Budget): string[] {
  const more = (amount: string): string => `... ${amount}; \`git\` with action "diff" and a path shows them`;
  budget.charge(more('100 more files'));
  const blocks = files.map(diffBlocks);
  const listed = blocks.slice(0, budget.share(0.4).take(blocks.map(([heading = '']) => heading)).length);
  for (const [heading = ''] of listed) budget.charge(`${heading}\n... 1,000 more lines`);
  const shown = new Map<string[], string[]>();
  for (const [index, block] of listed.toSorted((a, b) => a.length - b.length).entries()) {
    const lines = budget.share(1 / (listed.length - index)).take(block.slice(1));
    budget.charge(lines.join('\n'));
    const rest = block.length - 1 - lines.length;
    shown.set(block, [...block.slice(0, 1), ...lines, ...(rest > 0 ? [`... ${count(rest, 'more line')}`] : [])]);
  }
  const lines = listed.flatMap((block) => shown.get(block) ?? []);
  const isCut = listed.some((block) => shown.get(block)?.at(-1) !== block.at(-1));
  const unlisted = files.length - listed.length;
  return [
    ...lines,
    ...(unlisted > 0 ? [more(count(unlisted, 'more file'))] : isCut ? [more('some lines are left out')] : []),
  ];
}

function reviewLines({ files, code }: NonNullable<ImpactResult['review']>, budget: Budget): string[] {
  const diff = files.length > 0 ? ['', 'Diff:', ...diffLines(files, budget)] : [];
  const blocks = code.map(({ ref, startLine, endLine, lines }) => {
    const indent = Math.max(0, lines[0]?.search(/\S/) ?? 0);
    const listing = lines.map((text, index) =>
      numbered(startLine + index, text.replace(new RegExp(`^\\s{0,${indent}}`), ''), 160),
    );
    const shown = budget.share(files.length > 0 ? 1 : 0.9 / code.length).take(listing);
    const rest = endLine - startLine + 1 - shown.length;
    return [
      ref,
      ...shown.filter((line) => /\s/.test(line)),
      ...(rest > 0 ? [`... ${count(rest, 'more line')}`] : []),
    ].join('\n');
  });
  return [...diff, ...section(files.length > 0 ? 'Newly called' : 'Code', blocks, code.length, budget, 1)];
}

export function renderImpact(result: ImpactResult, request: ImpactRequest, budget: Budget): string {
  const { subject, changed, risk, totals, tests, commands, companions, people, review, gaps } = result;
  if (risk.level === 'none') return `Nothing differs in ${subject}. Name \`targets\`, or a \`base\` to compare with.`;
  const isOnly = totals.changed === 1;
  const isPartial = gaps.some(({ code }) => code === 'indexing' || code === 'too-many');
  const what = isOnly ? changedLines(changed).join('') : subject;
  const reasons = budget.share(0.3).take(risk.reasons);
  const top = [
    `Impact of ${isOnly && !request.targets?.length ? `${subject}: ` : ''}${what}`,
    `Risk: ${risk.level}${reasons.length > 0 ? `: ${reasons.join('; ')}` : ''}.`,
  ];
  const noTests = tests.length > 0 ? [] : ['', `Tests: ${isPartial ? 'not known; see the note' : 'none found'}.`];
  const hint = 'Raise `limit` and `budget` for more.';
  budget.charge([...top, ...noTests, hint].join('\n'));

  const lists = budget.share(review ? 0.4 : 1);
  const uses = (all: readonly Use[]): string[] =>
    underFiles(
      all,
      ({ site }) => site.path,
      (use) => useLine(use, isOnly),
    );
  const changes = isOnly
    ? []
    : section(
        changed[0]?.change === 'target' ? 'Targets' : 'Changed',
        changedLines(changed),
        totals.changed,
        lists,
        0.2,
      );
  const broken = section('Still using what was deleted', uses(result.broken), totals.broken, lists, 0.4);
  const testLines = underFiles(
    tests,
    ({ path }) => path,
    (test) => testLine(test, isOnly),
  );
  const named = section('Tests, most likely to fail first', testLines, totals.tests, lists, 0.45);
  const runs = lists.share(0.7).take(commands.map(({ line }) => `run: ${line}`));
  if (runs.length < commands.length) runs.push(`run: ${count(commands.length - runs.length, 'command')} left out`);
  lists.charge(runs.join('\n'));
  const dependents = section('Dependents', uses(result.dependents), totals.dependents, lists, 0.8);
  const together = companions.map(({ path, together, of }) => `${path} (${together} of ${of} commits)`);
  const known = people.map(({ name, commits, last }) => `${name} (${count(commits, 'commit')}, last ${last})`);
  const history = lists.take([
    ...(together.length > 0 ? [`Usually changes with: ${someOf(together, 5)}`] : []),
    ...(known.length > 0 ? [`Known to: ${known.slice(0, 3).join(', ')}`] : []),
  ]);
  const body = [
    ...changes,
    ...broken,
    ...dependents,
    ...named,
    ...runs,
    ...noTests,
    ...(history.length > 0 ? ['', ...history] : []),
  ];
  budget.charge(body.join('\n'));
  const isCut = runs.at(-1)?.endsWith(' left out') || body.some((line) => /\(\d+ of \d+\):$/.test(line));
  return [...top, ...body, ...(isCut ? [hint] : []), ...(review ? reviewLines(review, budget) : [])].join('\n');
}
