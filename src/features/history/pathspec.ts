// Converts the `path` argument of a query to git pathspecs, for commits whose files may no longer exist.
import { confine, relativeInside } from '../../platform/workspace/paths.ts';

/** Git must be run with this, or it takes the patterns literally. */
export const WITH_PATTERNS = { GIT_LITERAL_PATHSPECS: '0' };

export function pathspecsOf(root: string, pattern: string): string[] {
  const excluded = pattern.startsWith('!');
  const given = excluded ? pattern.slice(1) || '.' : pattern;
  const isGlob = /[*?{[]/.test(given);
  const inside = (isGlob && relativeInside(root, given)) || confine(root, given).path || '.';
  // Git does not expand braces.
  const [, head = '', choices, tail = ''] = /^([^{]*)\{([^{}]*)\}(.*)$/.exec(inside) ?? [];
  const spelled = choices?.split(',').map((choice) => head + choice + tail) ?? [inside];
  const globs = isGlob ? spelled.map((glob) => (glob.includes('/') ? glob : `**/${glob}`)) : [];
  const not = excluded ? ',exclude' : '';
  const specs = [
    `:(literal${not})${inside}`,
    ...globs.flatMap((glob) => [`:(glob${not})${glob}`, `:(glob${not})${glob}/**`]),
  ];
  return excluded ? ['.', ...specs] : specs;
}
