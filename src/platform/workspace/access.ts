// Which files inside the root may be shown at all.
import ignore, { type Ignore } from 'ignore';
import { LoreError } from '../../core/errors.ts';
import type { Repository } from '../git/repository.ts';
import { isWithheld } from '../secrets/withheld.ts';
import { hidingPatternsIn } from './hiding-rules.ts';
import { type Confined, confine, folderOf, isInGitFolder } from './paths.ts';

export { readProjectSettings } from './hiding-rules.ts';

export interface Location {
  root: string;
  repository: Repository | undefined;
  /** Aborted when the project closes. Without it, no watch is kept open for the location. */
  signal?: AbortSignal;
  /** For a nested repository that was reached from the project around it. */
  outer?: { location: Location; prefix: string };
}

/** Returns why a path is hidden, or undefined if it is not. */
export type Hidden = (path: string) => 'ignored' | 'withheld' | undefined;

/** A matcher caches its results, so keeping it makes the next scan cheaper. */
const matchers = new Map<string, Ignore>();
const MAX_MATCHERS = 200;

function matcherFor(patterns: readonly string[]): Ignore {
  const key = patterns.join('\n');
  if (matchers.size > MAX_MATCHERS) matchers.clear();
  const matcher = matchers.get(key) ?? ignore({ allowRelativePaths: true }).add(patterns);
  matchers.set(key, matcher);
  return matcher;
}

/** The rules of one folder, and the length of its path with the closing slash. */
interface Scope {
  rules: Ignore;
  skip: number;
}

const ignores = (scopes: readonly Scope[], path: string): boolean =>
  scopes.some(({ rules, skip }) => path.length > skip && rules.ignores(path.slice(skip).normalize()));

/**
 * Reads the rules again, so a change to them takes effect at once. The rules of every folder from the repository's top
 * down to a file apply to it, and none can reveal what another hides.
 */
export function hiddenPaths({ root, repository, outer }: Location): Hidden {
  const [top, prefix] = repository?.prefix ? [repository.top, repository.prefix] : [root, ''];
  const known = new Map<string, readonly Scope[]>();
  const scopesOf = (folder: string): readonly Scope[] => {
    let scopes = known.get(folder);
    if (scopes) return scopes;
    scopes = folder ? scopesOf(folderOf(folder)) : [];
    const patterns = ignores(scopes, `${folder}/`) ? [] : hidingPatternsIn(folder ? `${top}/${folder}` : top, top);
    if (patterns.length > 0)
      scopes = [...scopes, { rules: matcherFor(patterns), skip: folder ? folder.length + 1 : 0 }];
    known.set(folder, scopes);
    return scopes;
  };
  // A faulty rule at the root is reported even if no path is asked about.
  scopesOf(folderOf(prefix));
  const hiddenOutside = outer && hiddenPaths(outer.location);
  return (path) => {
    const isIgnored = path && ignores(scopesOf(folderOf(prefix + path)), prefix + path);
    if (isIgnored || (path && outer && hiddenOutside?.(outer.prefix + path) === 'ignored')) return 'ignored';
    return isWithheld(path) || isInGitFolder(path) ? 'withheld' : undefined;
  };
}

export function refuseHidden(hidden: Hidden, path: string, shownAs = path): void {
  const reason = hidden(path);
  if (!reason) return;
  const why =
    reason === 'ignored'
      ? 'is excluded by .mcpignore or codelore.json. Ask the user if you need it.'
      : 'is withheld, because such files hold credentials. Ask the user for what you need from it.';
  throw new LoreError('withheld', `${shownAs} ${why}`);
}

/** Checks that a path may be read: it must be inside the root, and neither it nor its link target may be hidden. */
export function checkReadable(location: Location, input: string): Confined {
  const confined = confine(location.root, input);
  const hidden = hiddenPaths(location);
  refuseHidden(hidden, confined.path);
  refuseHidden(hidden, confined.realPath, confined.path);
  return confined;
}
