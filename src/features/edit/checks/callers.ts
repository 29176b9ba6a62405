// Finds the uses that an edit breaks: of a file or definition that was removed, or of a function whose parameters
// changed.

import { isTitle } from '../../../core/definitions.ts';
import type { Gap } from '../../../core/gaps.ts';
import { count, someOf } from '../../../core/phrases.ts';
import { clip } from '../../../core/text.ts';
import { type Edge, edgesInto } from '../../../engine/graph/edges.ts';
import { declarationOf, type Graph, hasTrait } from '../../../engine/graph/graph.ts';
import { isSymbol, type Place, type Sym, symbolsIn } from '../../../engine/graph/symbol.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { nameOf } from '../../../engine/indexer/symbols.ts';
import { OP } from '../../../languages/expression.ts';
import type { FileDiff } from '../../../platform/git/diff.ts';
import { danglingUses } from '../../impact/dangling-uses.ts';
import { type Mentioned, mentionsLeft } from '../../impact/mentions.ts';
import { bareParameters, parametersStart, textAfterName } from '../../impact/parameters.ts';
import type { Finding } from '../result.ts';
import { positionAfter } from '../text/lines.ts';
import { type Comparison, type Edited, hunkRanges } from './comparison.ts';
import { usesIn } from './uses.ts';

interface Signature {
  /** The parameter list, on one line. */
  text: string;
  least: number;
  most: number;
}

const MAX_SYMBOLS = 100;
const CUT: Gap = { code: 'too-many', message: 'Too much was removed to check all callers. Use `impact`.' };
const MAX_LINES = 60;
const MAX_CHARACTERS = 3000;
const TOKEN = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?:\/\/|# )[^\n]*|[\w \t]+|./gsu;

/** The text between the parentheses after the name, split at its top-level commas. */
function listAfter(name: string, lines: readonly string[]): string[] | undefined {
  const source = lines.slice(0, MAX_LINES).join('').slice(0, MAX_CHARACTERS);
  const start = source.indexOf('(', source.indexOf(name));
  const items = [''];
  let depth = 0;
  for (const [token] of start < 0 ? [] : source.slice(start + 1).matchAll(TOKEN)) {
    depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
    if (depth < 0) return items.map((item) => item.replace(/\s+/g, ' ').trim()).filter(Boolean);
    if (token === ',' && depth === 0) items.push('');
    else if (!/^(?:\/\/|# )/.test(token)) items[items.length - 1] += token;
  }
  return undefined;
}

function signatureOf(graph: Graph, symbol: Sym, lines: readonly string[]): Signature | undefined {
  const [links, expressionId] = [graph.links(symbol.file), declarationOf(graph, symbol).value ?? 0];
  if (links.op(expressionId) !== OP.function) return undefined;
  const { line, endLine, name } = symbol.definition;
  const label = links.label(expressionId);
  const most = label & 1 ? Number.POSITIVE_INFINITY : links.operands(expressionId).length - 1;
  const afterName = textAfterName(lines.slice(line - 1, Math.min(endLine, line + MAX_LINES)).join(''), name);
  const start = parametersStart(afterName);
  const text = start === undefined ? bareParameters(afterName) : listAfter('', [afterName.slice(start)])?.join(', ');
  return { text: text ?? '', least: label >> 1, most };
}

/** The position of the use after the edit, unless the edit rewrote its line. */
function whereNow(
  { after, edited }: Comparison,
  { file, line }: Edge,
): { file: IndexedFile; line: number } | undefined {
  const change = edited.find(({ old }) => old?.path === file.path);
  const [now, index] = change
    ? [change.file, positionAfter(change.splices, line - 1)]
    : [after.snapshot.file(file.path), line - 1];
  return now && index !== undefined ? { file: now, line: index + 1 } : undefined;
}

async function staleCalls(comparison: Comparison, symbol: Sym, old: Signature, fresh: Signature): Promise<Finding[]> {
  const onlyGrew = `${fresh.text},`.startsWith(old.text && `${old.text},`) && fresh.least <= old.least;
  if (onlyGrew) return [];
  const calls = edgesInto(comparison.before, symbol).filter(
    ({ kind, certainty }) => kind === 'call' && certainty !== 'possible',
  );
  const uses = calls.flatMap((edge) => whereNow(comparison, edge) ?? []);
  const sources = await comparison.after.snapshot.sources(uses.map(({ file }) => file));
  const isConstructor = hasTrait(comparison.before, symbol, 'constructor');
  const name =
    nameOf(symbol)
      .split('.')
      .at(isConstructor ? -2 : -1) ?? '';
  const now = `${nameOf(symbol)}(${clip(fresh.text, 100)})`;
  return uses.map(({ file, line }) => {
    const text =
      sources
        .get(file)
        ?.lines.slice(line - 1, line + MAX_LINES)
        .map((each) => `${each}\n`) ?? [];
    const given = text[0]?.includes(`${name}(`) ? listAfter(`${name}(`, text) : undefined;
    const amount = given?.some((item) => /^(?:\*|\.{3})|\.{3}$/.test(item)) ? undefined : given?.length;
    const fits = ({ least, most }: Signature): boolean => amount !== undefined && least <= amount && amount <= most;
    const ref = `${file.path}:${line}`;
    return fits(old) && !fits(fresh)
      ? { check: 'callers', ref, text: `passes ${count(amount ?? 0, 'argument')} to what is now ${now}` }
      : { check: 'signatures', ref, text: `calls what is now ${now}` };
  });
}

/** A method that calls `super` has an inherited version, which its callers reach once it is removed. */
function callsInherited(graph: Graph, { file, index, definition }: Sym): boolean {
  const links = graph.links(file);
  return usesIn(graph, file, definition.name).some(
    ({ from, named, isMember }) => from === index && isMember && links.op(links.operands(named)[0] ?? 0) === OP.super,
  );
}

/** Finds the files and definitions that the edit removes, and the functions whose parameters it changes. */
function removalsIn(
  { before, after }: Comparison,
  { old, file, oldLines, lines, splices }: Edited,
): { gone: Place[]; altered: [Sym, Signature, Signature][] } {
  const [gone, altered]: [Place[], [Sym, Signature, Signature][]] = [[], []];
  if (!old?.language.linking || file?.facts.summary.flaw === 'not-parsed') return { gone, altered };
  if (file?.path !== old.path) gone.push(old);
  const successors = new Map<string, Sym[]>();
  for (const symbol of file ? symbolsIn(file) : [])
    if (!successors.get(nameOf(symbol))?.push(symbol)) successors.set(nameOf(symbol), [symbol]);
  for (const symbol of symbolsIn(old).filter(({ definition }) => !isTitle(definition.kind))) {
    const same = successors.get(nameOf(symbol)) ?? [];
    const isHidden = hasTrait(before, symbol, 'exported') && !same.some((now) => hasTrait(after, now, 'exported'));
    if ((same.length === 0 || isHidden) && !callsInherited(before, symbol)) gone.push(symbol);
    if (!splices.some(({ start, end }) => start < symbol.definition.endLine && end >= symbol.definition.line)) continue;
    const [was, ...now] = [
      signatureOf(before, symbol, oldLines),
      ...same.map((each) => signatureOf(after, each, lines)),
    ];
    if (was && now[0] && now.every((each) => each?.text !== was.text)) altered.push([symbol, was, now[0]]);
  }
  return { gone, altered };
}

export function mayLeaveCallers(comparison: Comparison): boolean {
  return comparison.edited.some((each) => Object.values(removalsIn(comparison, each)).some(({ length }) => length > 0));
}

/** A removed name may also be built into the language, as `min` is in Go. An import of it still breaks. */
async function withoutBuiltIns(uses: readonly Edge[]): Promise<Edge[]> {
  const kept: Edge[] = [];
  for (const use of uses) {
    const rules = use.kind === 'import' ? undefined : await use.file.language.checkRules?.();
    if (!isSymbol(use.to) || !rules?.names.isBuiltIn(nameOf(use.to), { isTest: false, packages: [] })) kept.push(use);
  }
  return kept;
}

/** Finds the removed definitions whose names may still resolve, to a definition that cannot be seen. */
async function stillResolvable({ edited }: Comparison, gone: readonly Sym[]): Promise<Set<Place>> {
  const found = new Set<Place>();
  for (const { old, file, lines } of edited) {
    const own = gone.filter((symbol) => symbol.file === old);
    const rules = file && own.length > 0 ? await file.language.checkRules?.() : undefined;
    const text = lines.join('');
    for (const symbol of own) if (rules?.outlivesDefinition?.(symbol.definition.name, text)) found.add(symbol);
  }
  return found;
}

export async function callersLeft(comparison: Comparison): Promise<{ findings: Finding[]; gaps: Gap[] }> {
  const { before, after, edited } = comparison;
  const losses = edited.map((each) => removalsIn(comparison, each));
  const [gone, altered] = [losses.flatMap((loss) => loss.gone), losses.flatMap((loss) => loss.altered)];
  const diff = edited.map(
    ({ change, splices }): FileDiff => ({
      path: change.path,
      oldPath: change.movedFrom,
      status: 'modified',
      hunks: hunkRanges(splices),
    }),
  );
  const missed = gone.slice(0, MAX_SYMBOLS);
  const uses = await withoutBuiltIns(danglingUses(before, after, missed, diff));
  const doubtful = await stillResolvable(comparison, missed.filter(isSymbol));
  const lost = uses
    .filter(({ to }) => !doubtful.has(to))
    .map(({ to, file, line }): Finding => {
      const text =
        'definition' in to
          ? `still uses ${nameOf(to)}, which is gone or no longer exported`
          : `still imports ${to.path}, which is gone`;
      return { check: 'callers', ref: `${file.path}:${line}`, text };
    });
  const stale = await Promise.all(altered.slice(0, MAX_SYMBOLS).map((each) => staleCalls(comparison, ...each)));
  const mentioned = await mentionsLeft(before, after, missed.filter(isSymbol), diff);
  const placeOf = ({ occurrence: { file, line } }: Mentioned): string => `${file.path}:${line}`;
  const isSure = ({ isLikely, symbol }: Mentioned): boolean => isLikely && !doubtful.has(symbol);
  const named = mentioned.filter(isSure).map(
    (one): Finding => ({
      check: 'callers',
      ref: placeOf(one),
      text: `still names ${nameOf(one.symbol)}, which is gone (not linked: ${one.occurrence.reason})`,
    }),
  );
  const unsure = [
    ...uses.filter(({ to }) => doubtful.has(to)).map(({ file, line }) => `${file.path}:${line}`),
    ...mentioned.filter((one) => !isSure(one)).map(placeOf),
  ];
  const message = `A removed name still appears in ${count(unsure.length, 'line')} that may mean something else: ${someOf(unsure)}.`;
  return {
    findings: [...lost, ...named, ...stale.flat()],
    gaps: [
      ...(unsure.length > 0 ? [{ code: 'still-mentioned', message }] : []),
      ...(Math.max(gone.length, altered.length) > MAX_SYMBOLS ? [CUT] : []),
    ],
  };
}
