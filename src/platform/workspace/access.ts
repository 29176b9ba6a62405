// Which files inside the root may be shown at all.
import { readFileSync, statSync } from 'node:fs';
import ignore from 'ignore';
import { LoreError } from '../../core/errors.ts';
import { decodeText } from '../../core/text.ts';
import { readJsonFile } from '../config/json-file.ts';
import { PROJECT_SETTINGS_FILE, type ProjectSettings, projectSettings } from '../config/settings.ts';
import type { Repository } from '../git/repository.ts';
import { isWithheld } from '../secrets/withheld.ts';
import { type Confined, confine, isInGitFolder } from './paths.ts';

export interface Location {
  root: string;
  repository: Repository | undefined;
  /** Aborted on closing. Without it, nothing is kept open for the location. */
  signal?: AbortSignal;
  /** For a nested repository that was reached from the project around it. */
  outer?: { location: Location; prefix: string };
}

/** Why a path is hidden, or nothing if it is not. */
export type Hidden = (path: string) => 'ignored' | 'withheld' | undefined;

export function readProjectSettings(root: string): ProjectSettings {
  return readJsonFile(confine(root, PROJECT_SETTINGS_FILE).absolute, projectSettings);
}

function patternsIn(folder: string): string[] {
  const file = confine(folder, '.mcpignore').absolute;
  const lines = statSync(file, { throwIfNoEntry: false })?.isFile() ? decodeText(readFileSync(file)).split('\n') : [];
  return [...lines, ...readProjectSettings(folder).ignore];
}

function scopesOf({ root, repository, outer }: Location): { prefix: string; patterns: string[] }[] {
  return [
    { prefix: '', patterns: patternsIn(root) },
    ...(repository?.prefix ? [{ prefix: repository.prefix, patterns: patternsIn(repository.top) }] : []),
    ...(outer ? scopesOf(outer.location).map((scope) => ({ ...scope, prefix: scope.prefix + outer.prefix })) : []),
  ];
}

let last: { source: string; hidden: Hidden } | undefined;

/** Reads the rules anew, so a change to them counts at once. The repository's top also binds a root below it. */
export function hiddenPaths(location: Location): Hidden {
  const scopes = scopesOf(location);
  const source = JSON.stringify(scopes);
  // A matcher remembers its verdicts, which makes the next sweep cheaper.
  if (last?.source === source) return last.hidden;
  const matchers = scopes
    .filter(({ patterns }) => patterns.length > 0)
    .map(({ prefix, patterns }) => ({ prefix, rules: ignore({ allowRelativePaths: true }).add(patterns) }));
  const hidden: Hidden = (path) => {
    if (path && matchers.some(({ prefix, rules }) => rules.ignores(prefix + path))) return 'ignored';
    return isWithheld(path) || isInGitFolder(path) ? 'withheld' : undefined;
  };
  last = { source, hidden };
  return hidden;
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

/** A path that may be read: inside the root, and not hidden under its own name or the one that it links to. */
export function admit(location: Location, input: string): Confined {
  const confined = confine(location.root, input);
  const hidden = hiddenPaths(location);
  refuseHidden(hidden, confined.path);
  refuseHidden(hidden, confined.realPath, confined.path);
  return confined;
}
