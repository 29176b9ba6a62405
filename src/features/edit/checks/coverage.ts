// Which checks ran on each file of an edit.
import type { Gap } from '../../../core/gaps.ts';
import { groupBy } from '../../../core/group-by.ts';
import { someOf } from '../../../core/phrases.ts';
import type { Check } from '../result.ts';
import type { Edited } from './comparison.ts';
import { hasSyntaxCheck } from './syntax.ts';
import { hasCodeChecks } from './syntax-trees.ts';

/** `isIndexed` is false if the checks needed the rest of the project, and could not have it. */
export async function checksOf({ old, file }: Edited, isIndexed: boolean): Promise<Check[]> {
  if (!file) return old?.language.linking && isIndexed ? ['callers'] : [];
  if (!hasSyntaxCheck(file) || file.facts.summary.flaw === 'not-parsed') return [];
  if (!file.language.linking) return ['syntax'];
  if (!isIndexed) return ['syntax', 'duplicates'];
  const rules = hasCodeChecks(file) ? await file.language.checkRules?.() : undefined;
  const ofCode: Check[] = rules ? ['names', 'members', ...(rules.fields ? ['fields' as const] : [])] : [];
  return ['syntax', 'imports', ...ofCode, 'callers', 'duplicates'];
}

function whyUnchecked(edited: Edited | undefined): string {
  if (!edited) return 'not text';
  const { old, file } = edited;
  if (!file) return old?.language.linking ? 'not indexed yet' : 'deleted, and not code';
  if (file.facts.summary.flaw === 'not-parsed') return 'too large or minified';
  return file.language.role === 'prose' ? 'prose' : 'no grammar';
}

/** The answer opens with this gap. */
export function uncheckedGap(paths: readonly string[], edited: readonly Edited[]): Gap[] {
  const byPath = new Map(edited.map((each) => [each.change.path, each]));
  const groups = [...groupBy(paths, (path) => whyUnchecked(byPath.get(path)))];
  const list = groups.map(([reason, same]) => `${someOf(same)} (${reason})`).join('; ');
  return paths.length > 0 ? [{ code: 'not-checked', message: `Not checked: ${list}.` }] : [];
}

export function brokenBeforeGap(edited: readonly Edited[]): Gap[] {
  const paths = edited
    .filter(({ old, file }) => [old, file].every((side) => side?.facts.summary.flaw === 'syntax-error'))
    .map(({ change }) => change.path);
  const message = `${someOf(paths)} did not parse before either, which may hide a new syntax error.`;
  return paths.length > 0 ? [{ code: 'syntax-error', message }] : [];
}
