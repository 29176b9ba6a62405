// An impact as text. Each part has a share of the budget, and says what it left out.

import type { Budget } from '../../core/budget.ts';
import { groupBy } from '../../core/group-by.ts';
import { numbered } from '../../core/listing.ts';
import { count, someOf } from '../../core/phrases.ts';
import { nameIn } from '../../core/references.ts';
import { clip } from '../../core/text.ts';
import { squash } from '../../core/words.ts';
import { mentionLines } from '../../engine/graph/render-account.ts';
import type { ChangedSymbol, ImpactRequest, ImpactResult, NamedTest, ReviewedFile, Use } from './result.ts';

const MARKS: Record<ChangedSymbol['change'], string> = {
  target: '',
  modified: '',
  added: ' (new)',
  signature: ' (parameters)',
  deleted: ' (deleted)',
};

const MENTIONS_SHOWN = 5;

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

/** Where the commands spell out every test's name, the list gives only their places. */
function testSection({ tests, totals }: ImpactResult, commands: string, budget: Budget): string[] {
  const title = 'Tests, most likely to fail first';
  const spelled = squash(commands);
  if (tests.length === 0 || !tests.every(({ name }) => spelled.includes(squash(name)))) {
    const lines = underFiles(
      tests,
      ({ path }) => path,
      (test) => testLine(test, totals.changed === 1),
    );
    return section(title, lines, totals.tests, budget, 0.45);
  }
  const places = [...groupBy(tests, ({ path }) => path)].map(([path, inFile]) => {
    const isPossible = inFile.every(({ certainty }) => certainty === 'possible');
    return `${path}:${inFile.map(({ line }) => line).join(',')}${isPossible ? '  | possible' : ''}`;
  });
  const lines = [
    '',
    `${title} (${tests.length < totals.tests ? `${tests.length} of ` : ''}${totals.tests}):`,
    ...places,
  ];
  budget.charge(lines.join('\n'));
  return lines;
}

function fileHeading({ path, oldPath, status, added, removed, omitted }: ReviewedFile): string {
  const size = omitted ? `(not shown: ${omitted})` : `+${added} -${removed}`;
  return `${status} ${oldPath ? `${oldPath} -> ` : ''}${path}  ${size}`;
}

function hunkLines({ hunks, within }: ReviewedFile): string[] {
  return hunks.flatMap(({ newStart, lines }, index) => [
    `@@ ${newStart} ${within[index] ?? ''}`.trimEnd(),
    ...lines.map((line) => clip(line, 200).trimEnd()),
  ]);
}

/** Small changes show whole; the large ones share what is left, by weight. */
function diffLines(files: readonly ReviewedFile[], budget: Budget): string[] {
  const more = (what: string): string => `... ${what}; \`git\` with action "diff" and a path shows them`;
  budget.charge(`\nDiff:\n${more('some lines are left out')}`);
  const listed = files.slice(0, budget.share(0.4).take(files.map(fileHeading)).length);
  const parts = listed.map((file) => ({ file, lines: hunkLines(file), shown: [] as string[] }));
  for (const file of listed) budget.charge(`${fileHeading(file)}\n... 1,000 more lines`);
  const wanted = parts.filter(({ file }) => file.weight > 0);
  let claims = wanted.reduce((sum, { file }) => sum + file.weight, 0);
  for (const part of wanted.sort((a, b) => a.lines.length / a.file.weight - b.lines.length / b.file.weight)) {
    const fitting = budget.share(part.file.weight / claims).take(part.lines);
    // Lines that stop before the first change are useless, so none are shown.
    part.shown = fitting.some((line) => /^[-+]/.test(line)) ? fitting : [];
    budget.charge(part.shown.join('\n'));
    claims -= part.file.weight;
  }
  const lines = parts.flatMap(({ file, lines: all, shown }) => {
    const rest = shown.length > 0 ? all.length - shown.length : 0;
    return [fileHeading(file), ...shown, ...(rest > 0 ? [`... ${count(rest, 'more line')}`] : [])];
  });
  if (listed.length < files.length) lines.push(more(count(files.length - listed.length, 'more file')));
  else if (parts.some((part) => part.shown.length < part.lines.length)) lines.push(more('some lines are left out'));
  return ['', 'Diff:', ...lines];
}

function reviewLines({ files, code }: NonNullable<ImpactResult['review']>, budget: Budget): string[] {
  const hasDiff = files.length > 0;
  const blocks = code.map(({ ref, startLine, endLine, lines }) => {
    const indent = new RegExp(`^\\s{0,${Math.max(0, lines[0]?.search(/\S/) ?? 0)}}`);
    const listing = lines.map((text, index) => numbered(startLine + index, text.replace(indent, ''), 160));
    const shown = budget.share(hasDiff ? 1 : 0.8 / code.length).take(listing);
    const rest = endLine - startLine + 1 - shown.length;
    const kept = shown.filter((_, index) => lines[index]?.trim());
    return [ref, ...kept, ...(rest > 0 ? [`... ${count(rest, 'more line')}`] : [])].join('\n');
  });
  const definitions = section(hasDiff ? 'Newly called' : 'Code', blocks, code.length, budget, hasDiff ? 0.25 : 1);
  return [...(hasDiff ? diffLines(files, budget) : []), ...definitions];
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
  const hint = 'For more, name fewer `targets`, or `trace` one.';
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
  const mentions = section(
    'Not linked',
    mentionLines(result.mentions.slice(0, MENTIONS_SHOWN)),
    totals.mentions,
    lists,
    0.25,
  );
  const runs = lists.share(0.45).take(commands.map(({ line }) => `run: ${line}`));
  if (runs.length < commands.length) runs.push(`run: ${count(commands.length - runs.length, 'command')} left out`);
  lists.charge(runs.join('\n'));
  const named = testSection(result, runs.join('\n'), lists);
  const dependents = section('Dependents', uses(result.dependents), totals.dependents, lists, 0.8);
  const together = companions.map(({ path, together, of }) => `${path} (${together} of ${of} commits)`);
  const known = people.map(({ name, commits, last }) => `${name} (${count(commits, 'commit')}, last ${last})`);
  const history = lists.take([
    ...(together.length > 0 ? [`Usually changes with: ${someOf(together, 5)}`] : []),
    ...(review && known.length > 0 ? [`Known to: ${known.slice(0, 3).join(', ')}`] : []),
  ]);
  const body = [
    ...changes,
    ...broken,
    ...dependents,
    ...mentions,
    ...named,
    ...runs,
    ...noTests,
    ...(history.length > 0 ? ['', ...history] : []),
  ];
  budget.charge(body.join('\n'));
  const isCut = runs.at(-1)?.endsWith(' left out') || body.some((line) => /\(\d+ of \d+\):$/.test(line));
  return [...top, ...body, ...(isCut ? [hint] : []), ...(review ? reviewLines(review, budget) : [])].join('\n');
}
