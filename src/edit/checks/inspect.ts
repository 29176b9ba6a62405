// Runs the checks on a planned edit. Only what the edit itself brings in counts, and no project code runs.
import type { Gap } from '../../core/gaps.ts';
import { someOf } from '../../core/phrases.ts';
import type { Snapshot } from '../../indexer/snapshot.ts';
import type { Project } from '../../project/project.ts';
import { maskSecrets } from '../../secrets/mask.ts';
import { CHECKS, type EditResult, type Finding } from '../result.ts';
import { callersLeft } from './callers.ts';
import { type Comparison, compare, type Edited } from './comparison.ts';
import { duplicateDefinitions } from './duplicates.ts';
import { importFindings } from './imports.ts';
import { hasSyntaxCheck, syntaxErrors } from './syntax.ts';
import { testsToRun } from './tests.ts';

export function scoreOf(findings: readonly Finding[]): number {
  const lost = [...new Set(findings.map(({ check }) => check))].reduce((sum, check) => sum + CHECKS[check], 0);
  return Math.max(0, Math.round((1 - lost) * 100) / 100);
}

/** A file may have had errors before, or syntax that is newer than the grammar. Those do not count. */
export async function newSyntaxErrors(edited: readonly Edited[]): Promise<Finding[]> {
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
}

function newDuplicates({ before, after }: Comparison, { old, file, oldLines, lines }: Edited): Finding[] {
  const found = file?.language.linking ? duplicateDefinitions(after, file, lines) : [];
  const known = found.length > 0 && old ? duplicateDefinitions(before, old, oldLines) : [];
  const times = (all: typeof found, wanted: string): number => all.filter(({ name }) => name === wanted).length;
  return found.filter(({ name }) => times(found, name) > times(known, name)).map(({ name: _, ...finding }) => finding);
}

export async function inspect(
  project: Project,
  snapshot: Snapshot,
  files: readonly Edited[],
): Promise<Pick<EditResult, 'findings' | 'tests' | 'gaps'>> {
  const comparison = await compare(project, snapshot, files);
  const { before, after, edited } = comparison;
  const findings = [...(await newSyntaxErrors(edited)), ...edited.flatMap((each) => newDuplicates(comparison, each))];
  const gaps: Gap[] = [];
  const unparsed = edited.flatMap(({ file }) => {
    const flaw = file?.facts.summary.flaw;
    return file && (flaw === 'not-parsed' || (flaw === 'no-grammar' && !hasSyntaxCheck(file.path))) ? file.path : [];
  });
  if (unparsed.length > 0)
    gaps.push({
      code: 'not-checked',
      message: `Not checked, for want of a grammar or for its size: ${someOf(unparsed)}.`,
    });
  const flawed = edited.filter(({ old, file }) =>
    [old, file].every((side) => side?.facts.summary.flaw === 'syntax-error'),
  );
  if (flawed.length > 0) {
    const message = `${someOf(flawed.map(({ change }) => change.path))} did not parse before either, which may hide a new syntax error.`;
    gaps.push({ code: 'syntax-error', message });
  }
  if (snapshot.pending.length > 0) {
    const message =
      'Imports, callers and tests were not checked, since the index is still being built. `impact` tells later.';
    return { findings, tests: [], gaps: [...gaps, { code: 'indexing', message }] };
  }
  const gone = new Set(edited.flatMap(({ old, file }) => (old && old.path !== file?.path ? old.path : [])));
  for (const { old, file } of edited) {
    // In another folder, the same import means another file.
    const known = new Set(
      old && old.path === file?.path ? before.links(old).stored.imports.map(({ text }) => text) : [],
    );
    if (file?.language.linking)
      findings.push(...(await importFindings(project.root, after, file, (text) => !known.has(text), gone)));
  }
  const left = await callersLeft(comparison);
  findings.push(...left.findings);
  if (left.isCut) gaps.push({ code: 'too-many', message: 'Too much was removed to check all callers. Use `impact`.' });
  const ordered = findings.sort((a, b) => CHECKS[b.check] - CHECKS[a.check]);
  return {
    findings: ordered.map((finding) => ({ ...finding, text: maskSecrets(finding.text) })),
    tests: await testsToRun(comparison),
    gaps,
  };
}
