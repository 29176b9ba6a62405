// Tables that map specifiers to paths: tsconfig's `paths`, a package's `exports` and `imports`, and aliases.
import { stringsIn } from '../../core/parse-json.ts';

/** A key and its targets may hold one `*`. */
export type PathPatterns = Readonly<Record<string, unknown>>;

const OUTPUT_FOLDER = /(^|\/)(?:dist|build|lib|out)(?:\/(?:esm|cjs|es|types))?\//;

/** The targets of the key that equals the specifier, or else of the matching key with the longest prefix. */
export function targetsOf(patterns: PathPatterns, specifier: string): string[] {
  if (Object.hasOwn(patterns, specifier)) return stringsIn(patterns[specifier]);
  for (const key of Object.keys(patterns).sort((a, b) => b.indexOf('*') - a.indexOf('*'))) {
    const [before = '', after] = key.split('*');
    if (after === undefined || !specifier.startsWith(before) || !specifier.endsWith(after)) continue;
    const matched = specifier.slice(before.length, specifier.length - after.length);
    return stringsIn(patterns[key]).map((target) => target.replace('*', () => matched));
  }
  return [];
}

/**
 * Returns the possible source paths of a built file. A package names its built files, which are not in the repository.
 */
export const sourcePathsOf = (target: string): string[] => [
  ...new Set([target.replace(OUTPUT_FOLDER, '$1src/'), target, target.replace(OUTPUT_FOLDER, '$1')]),
];
