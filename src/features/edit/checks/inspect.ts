// Runs the checks on a planned edit. Only problems that the edit introduces count, and no project code runs.
//
// `comparison.ts` makes the graph before and after the edit. `syntax.ts` and `duplicates.ts` need only the edited
// files. `imports.ts`, `callers.ts`, `implementations.ts`, `names.ts`, `members.ts` and `fields.ts` need the project;
// the last three also ask the language's `CheckRules` about syntax trees. `coverage.ts` says which checks ran on which
// file.

import type { Call } from '../../../core/call.ts';
import { groupBy } from '../../../core/group-by.ts';
import { someOf } from '../../../core/phrases.ts';
import { indexOf } from '../../../engine/indexer/index.ts';
import { languageOf } from '../../../languages/registry.ts';
import { maskSecrets } from '../../../platform/secrets/mask.ts';
import { memoizeWeak, type Project } from '../../../project/project.ts';
import { CHECKS, type Check, type EditResult, type Finding } from '../result.ts';
import { callersLeft, mayLeaveCallers } from './callers.ts';
import { type Comparison, compare, type Edited, excerpt } from './comparison.ts';
import { brokenBeforeGap, checksOf } from './coverage.ts';
import { duplicateDefinitions } from './duplicates.ts';
import { mayLackFields, missingFields } from './fields.ts';
import { addedToInterfaces, missingMethods } from './implementations.ts';
import { importFindings } from './imports.ts';
import { unknownMembers } from './members.ts';
import { undefinedNames } from './names.ts';
import { syntaxErrors } from './syntax.ts';
import { SyntaxTrees } from './syntax-trees.ts';
import { namesakeTests, testsToRun } from './tests.ts';
import { isResolved, newUses } from './uses.ts';

/** With more code than this, following callers to their tests would take far longer than the edit. */
const LARGE_BYTES = 4_000_000;
const GAPS = {
  indexing: {
    code: 'indexing',
    message:
      'Imports, names and callers were not checked, since the index is still being built. Use `impact` once it is done.',
  },
  fields: { code: 'too-many', message: 'Too many files use a changed type to check all of its literals.' },
  tests: { code: 'nearest-tests', message: 'Tests were chosen by name alone; `impact` finds all that this reaches.' },
};

const sizes = memoizeWeak((_: Project) => ({ isLarge: false }));

export function scoreOf(findings: readonly Finding[]): number {
  const lost = [...new Set(findings.map(({ check }) => check))].reduce((sum, check) => sum + CHECKS[check], 0);
  return Math.max(0, Math.round((1 - lost) * 100) / 100);
}

/** A file may have had errors before, or syntax that is newer than the grammar. Those do not count. */
export const newSyntaxErrors = memoizeWeak(async (edited: readonly Edited[]): Promise<Finding[]> => {
  const findings: Finding[] = [];
  for (const {
    change: { before, after },
    old,
    file,
  } of edited) {
    const errors = file && after ? await syntaxErrors(file.path, after.bytes, file.facts) : [];
    const known = errors.length > 0 && old && before ? await syntaxErrors(old.path, before.bytes, old.facts) : [];
    if (errors.length <= known.length) continue;
    const fresh = errors.filter(({ text }) => !known.some((error) => error.text === text));
    findings.push(...(fresh.length > 0 ? fresh : errors).slice(0, 3));
  }
  return findings;
});

function newDuplicates({ before, after }: Comparison, { old, file, oldLines, lines }: Edited): Finding[] {
  const found = file?.language.linking ? duplicateDefinitions(after, file, lines) : [];
  const known = found.length > 0 && old ? duplicateDefinitions(before, old, oldLines) : [];
  const times = (all: typeof found, wanted: string): number => all.filter(({ name }) => name === wanted).length;
  return found.filter(({ name }) => times(found, name) > times(known, name)).map(({ name: _, ...finding }) => finding);
}

function newImports({ before, after }: Comparison, { old, file }: Edited): Set<string> {
  const texts = new Set(file?.language.linking ? after.links(file).stored.imports.map(({ text }) => text) : []);
  // In another folder, the same import means another file.
  if (old && old.path === file?.path) for (const { text } of before.links(old).stored.imports) texts.delete(text);
  return texts;
}

interface Found extends Pick<EditResult, 'findings' | 'gaps'> {
  /** The files whose names could not all be checked. */
  undecided: string[];
}

async function inCode({ root }: Project, comparison: Comparison, trees: SyntaxTrees): Promise<Found> {
  const { findings, isCut } = await missingFields(comparison, trees);
  const found: Found = { findings, gaps: isCut ? [GAPS.fields] : [], undecided: [] };
  const doubts: { path: string; names: string[]; reason: string }[] = [];
  for (const each of comparison.edited) {
    const uses = newUses(comparison, each);
    const parsed = uses.length > 0 ? await trees.of(comparison.after, each.file) : undefined;
    if (!parsed) continue;
    const names = await undefinedNames(root, comparison, parsed, uses);
    findings.push(...names.findings, ...(await unknownMembers(root, comparison, trees, parsed, uses)));
    if (names.undecided) doubts.push({ path: parsed.file.path, ...names.undecided });
  }
  for (const [reason, same] of groupBy(doubts, (doubt) => doubt.reason)) {
    const [names, paths] = [[...new Set(same.flatMap((doubt) => doubt.names))], same.map(({ path }) => path)];
    const message = `No definition of ${someOf(names, 5)} was found for ${someOf(paths)}. That may be right, since ${reason}.`;
    found.gaps.push({ code: 'unknown-names', message });
    found.undecided.push(...paths);
  }
  return found;
}

async function acrossFiles(project: Project, comparison: Comparison, trees: SyntaxTrees): Promise<Found> {
  const { before, after, edited } = comparison;
  const gone = new Set(edited.flatMap(({ old, file }) => (old && old.path !== file?.path ? old.path : [])));
  const { findings, gaps } = await callersLeft(comparison);
  for (const each of edited) {
    const added = newImports(comparison, each);
    if (!each.file || added.size === 0) continue;
    const edit = { before, gone, isNew: (text: string) => added.has(text) };
    findings.push(...(await importFindings(project.root, after, each.file, trees, edit)));
  }
  const code = await inCode(project, comparison, trees);
  code.findings.push(...(await missingMethods(comparison, trees)));
  // One mistake is reported once, though a use of something that is gone is also a use of an undefined name.
  const explained = new Set(findings.filter(({ check }) => check === 'callers').map(({ ref }) => ref));
  const others = new Map(
    code.findings.filter(({ ref }) => !explained.has(ref)).map((one) => [one.ref + one.text, one]),
  );
  return { ...code, findings: [...findings, ...others.values()], gaps: [...gaps, ...code.gaps] };
}

/** Judged from the edited files alone. */
async function needsProject(local: Comparison, trees: SyntaxTrees): Promise<boolean> {
  const hasNewLinks = (each: Edited): boolean =>
    newImports(local, each).size > 0 ||
    addedToInterfaces(each).length > 0 ||
    newUses(local, each).some((use) => each.file && !isResolved(local.after, each.file, use));
  return local.edited.some(hasNewLinks) || mayLeaveCallers(local) || mayLackFields(local, trees);
}

/** Looks at the rest of the project only if the edit can affect it, or the project is small. */
export async function inspect(
  project: Project,
  edited: readonly Edited[],
  call: Call,
  { withTests = true } = {},
): Promise<Pick<EditResult, 'findings' | 'tests' | 'gaps'> & { checks: Map<string, Check[]> }> {
  const local = await compare(project, excerpt(edited, withTests ? await namesakeTests(project, edited) : []), edited);
  const findings = [...(await newSyntaxErrors(edited)), ...edited.flatMap((each) => newDuplicates(local, each))];
  const gaps = brokenBeforeGap(edited);
  const trees = new SyntaxTrees();
  const reachesOut = await needsProject(local, trees);
  const changesCode = edited.some(({ file, splices }) => file?.language.linking && splices.length > 0);
  const known = sizes(project);
  const snapshot =
    reachesOut || (withTests && changesCode && !known.isLarge)
      ? await indexOf(project).snapshot({ ...call, maxWaitMs: 0 })
      : undefined;
  if (snapshot) {
    const code = [
      ...snapshot.files.filter(({ language }) => language.linking),
      ...snapshot.pending.filter(({ path }) => languageOf(path).linking),
    ];
    known.isLarge = code.reduce((sum, { size }) => sum + size, 0) > LARGE_BYTES;
  }
  const whole = snapshot?.pending.length === 0 ? await compare(project, snapshot, edited) : undefined;
  const found = whole && reachesOut ? await acrossFiles(project, whole, trees) : undefined;
  findings.push(...(found?.findings ?? []));
  gaps.push(...(found?.gaps ?? []));
  const checks = new Map<string, Check[]>();
  for (const each of edited) {
    const { path } = each.change;
    const ran = await checksOf(each, !reachesOut || !!whole);
    checks.set(path, found?.undecided.includes(path) ? ran.filter((check) => check !== 'names') : ran);
  }
  const follows = whole && !known.isLarge;
  if (reachesOut && !whole) gaps.push(GAPS.indexing);
  else if (changesCode && !follows) gaps.push(GAPS.tests);
  return {
    findings: findings
      .sort((a, b) => CHECKS[b.check] - CHECKS[a.check])
      .map((finding) => ({ ...finding, text: maskSecrets(finding.text) })),
    tests: withTests ? await (follows ? testsToRun(whole, true) : testsToRun(local, false)) : [],
    gaps,
    checks,
  };
}
