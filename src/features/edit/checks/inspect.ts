// Runs the checks on a planned edit. Only what the edit itself brings in counts, and no project code runs.

import type { Call } from '../../../core/call.ts';
import type { Gap } from '../../../core/gaps.ts';
import { someOf } from '../../../core/phrases.ts';
import { indexOf } from '../../../engine/indexer/index.ts';
import { languageOf } from '../../../languages/registry.ts';
import { maskSecrets } from '../../../platform/secrets/mask.ts';
import { memoizeWeak, type Project } from '../../../project/project.ts';
import { CHECKS, type EditResult, type Finding } from '../result.ts';
import { callersLeft, mayLeaveCallers } from './callers.ts';
import { type Comparison, compare, type Edited, excerpt } from './comparison.ts';
import { duplicateDefinitions } from './duplicates.ts';
import { importFindings } from './imports.ts';
import { hasSyntaxCheck, syntaxErrors } from './syntax.ts';
import { namesakeTests, testsToRun } from './tests.ts';

/** With more code than this, following callers to their tests would take far longer than the edit. */
const LARGE_BYTES = 4_000_000;
const GAPS = {
  indexing: {
    code: 'indexing',
    message: 'Imports and callers were not checked, since the index is still being built. `impact` tells later.',
  },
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

function coverageGaps(edited: readonly Edited[]): Gap[] {
  const pathsWhere = (test: (each: Edited) => boolean): string =>
    someOf(edited.filter(test).map(({ change }) => change.path));
  const flawOf = (file: Edited['file']): string | undefined => file?.facts.summary.flaw;
  const unparsed = pathsWhere(
    ({ file, change }) =>
      flawOf(file) === 'not-parsed' || (flawOf(file) === 'no-grammar' && !hasSyntaxCheck(change.path)),
  );
  const flawed = pathsWhere(({ old, file }) => flawOf(old) === 'syntax-error' && flawOf(file) === 'syntax-error');
  return [
    ...(unparsed
      ? [{ code: 'not-checked', message: `Not checked, for want of a grammar or for its size: ${unparsed}.` }]
      : []),
    ...(flawed
      ? [{ code: 'syntax-error', message: `${flawed} did not parse before either, which may hide a new syntax error.` }]
      : []),
  ];
}

function newImports({ before, after }: Comparison, { old, file }: Edited): Set<string> {
  const texts = new Set(file?.language.linking ? after.links(file).stored.imports.map(({ text }) => text) : []);
  // In another folder, the same import means another file.
  if (old && old.path === file?.path) for (const { text } of before.links(old).stored.imports) texts.delete(text);
  return texts;
}

async function acrossFiles(project: Project, comparison: Comparison): Promise<Pick<EditResult, 'findings' | 'gaps'>> {
  const { after, edited } = comparison;
  const gone = new Set(edited.flatMap(({ old, file }) => (old && old.path !== file?.path ? old.path : [])));
  const { findings, gaps } = await callersLeft(comparison);
  for (const each of edited) {
    const added = newImports(comparison, each);
    if (each.file && added.size > 0)
      findings.push(...(await importFindings(project.root, after, each.file, (text) => added.has(text), gone)));
  }
  return { findings, gaps };
}

/** Looks at the rest of the project only if the edit's effect can reach it, or the project is small. */
export async function inspect(
  project: Project,
  edited: readonly Edited[],
  call: Call,
): Promise<Pick<EditResult, 'findings' | 'tests' | 'gaps'>> {
  const local = await compare(project, excerpt(edited, await namesakeTests(project, edited)), edited);
  const findings = [...(await newSyntaxErrors(edited)), ...edited.flatMap((each) => newDuplicates(local, each))];
  const gaps = coverageGaps(edited);
  const reachesOut = edited.some((each) => newImports(local, each).size > 0) || mayLeaveCallers(local);
  const changesCode = edited.some(({ file, splices }) => file?.language.linking && splices.length > 0);
  const known = sizes(project);
  const snapshot =
    reachesOut || (changesCode && !known.isLarge)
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
  if (whole && reachesOut) {
    const found = await acrossFiles(project, whole);
    findings.push(...found.findings);
    gaps.push(...found.gaps);
  }
  const follows = whole && !known.isLarge;
  if (reachesOut && !whole) gaps.push(GAPS.indexing);
  else if (changesCode && !follows) gaps.push(GAPS.tests);
  return {
    findings: findings
      .sort((a, b) => CHECKS[b.check] - CHECKS[a.check])
      .map((finding) => ({ ...finding, text: maskSecrets(finding.text) })),
    tests: await (follows ? testsToRun(whole, true) : testsToRun(local, false)),
    gaps,
  };
}
