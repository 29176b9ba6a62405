// Gaps that say what the index does not cover.
import type { Gap } from '../../core/gaps.ts';
import { someOf } from '../../core/phrases.ts';
import type { Language } from '../../languages/language.ts';
import { SKIP, type Skipped } from '../../platform/workspace/tree.ts';
import type { Facts } from './facts.ts';
import type { Flaw } from './outline.ts';

const FLAWS: Record<Flaw, { code: Gap['code']; why: string }> = {
  'syntax-error': { code: 'syntax-error', why: 'a syntax error, or syntax newer than the grammar' },
  'no-grammar': { code: 'no-grammar', why: 'no grammar for this type of file' },
  'not-parsed': { code: 'skipped', why: 'minified, too complex to analyse, or readable only in one branch of an #if' },
};

export function flawGaps(files: Iterable<{ path: string; facts: Facts }>): Gap[] {
  const all = [...new Set(files)];
  return Object.entries(FLAWS).flatMap(([flaw, { code, why }]) => {
    const flawed = all.filter(({ facts }) => facts.summary.flaw === flaw);
    const paths = flawed.flatMap(({ path, facts }) => (facts.summary.problem ? [] : path));
    const places = flawed.flatMap(
      ({
        path,
        facts: {
          summary: { problem },
        },
      }) => (problem ? `${path} (line ${problem.line}: ${problem.cause})` : []),
    );
    return [
      ...(paths.length > 0 ? [`Symbols may be missing in ${someOf(paths, 2)}: ${why}.`] : []),
      ...(places.length > 0 ? [`Symbols and uses may be missing in ${someOf(places, 2)}.`] : []),
    ].map((message) => ({ code, message }));
  });
}

/** Only for files that a user would expect to have been searched. */
export function skipGaps(skipped: readonly Skipped[]): Gap[] {
  return [SKIP.large, SKIP.unreadable, SKIP.name, SKIP.nested, SKIP.submodule, SKIP.withheld].flatMap((why) => {
    const next = why === SKIP.nested ? ' Name one as `repository`.' : '';
    const paths = skipped.filter(({ reason }) => reason === why).map(({ path }) => path);
    return paths.length > 0 ? [{ code: 'skipped', message: `Not searched (${why}): ${someOf(paths, 2)}.${next}` }] : [];
  });
}

/** For files that are shown and searched through a view. */
export function viewGaps(files: readonly { path: string; language: Language }[]): Gap[] {
  const viewed = files.filter(({ language }) => language.view);
  const omitted = [...new Set(viewed.map(({ language }) => language.view?.omits))].join(', ');
  const paths = viewed.map(({ path }) => path);
  return paths.length > 0 ? [{ code: 'skipped', message: `Left out: the ${omitted} of ${someOf(paths, 2)}.` }] : [];
}
