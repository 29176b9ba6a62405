// Rails' notation for paths, with its optional groups and constraints, in the notation of `url-pattern.ts`.
import { afterBrackets, joinPaths } from '../url-pattern.ts';

/** Unless it is constrained, a parameter ends at a dot, where the format begins. */
const PLAIN = '[^/.]+';
const MAX_FORMS = 16;

/**
 * Returns every variant of the path with and without its optional groups. A group of a single parameter stays, marked
 * with `?`.
 */
function formsOf(path: string): string[] {
  const start = path.indexOf('(');
  const end = start < 0 ? 0 : afterBrackets(path, start);
  if (!end) return [path];
  const [before, inner, after] = [path.slice(0, start), path.slice(start + 1, end - 1), path.slice(end)];
  const isSegment = /^\/?:\w+$/.test(inner) && (inner.startsWith('/') || before.endsWith('/'));
  const forms = isSegment ? [`${before}${inner}?${after}`] : [before + after, before + inner + after];
  return forms.flatMap((form, index) => (index > 0 && path.split('(').length > MAX_FORMS ? [] : formsOf(form)));
}

export function pathsOf(written: string, constraints: Readonly<Record<string, string>>): string[] {
  const parameter = (_: string, mark: string, name: string, optional: string): string => {
    if (mark === '*') return `{${name}:.+}`;
    const stated = constraints[name];
    // JavaScript would misread classes such as `[[:alnum:]]`.
    const constraint = stated?.includes('[:') ? '[^/]+' : (stated ?? PLAIN);
    return optional ? `:${name}(${constraint})?` : `{${name}:(?:${constraint})}`;
  };
  return formsOf(written.replace('(.:format)', '')).map((form) =>
    joinPaths(form).replace(/([:*])([A-Za-z_]\w*)(\??)/g, parameter),
  );
}
