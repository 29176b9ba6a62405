// Separates a type checker's new errors from those that the last commit also had.
import type { Diagnostic } from '../../ecosystems/type-checker.ts';
import type { FileDiff } from '../../platform/git/diff.ts';
import { linesNow } from '../impact/dangling-uses.ts';

export interface FoundError extends Diagnostic {
  /** Its line of source. */
  text: string;
}

/** A message may name a line, which moves with any edit above it. */
const messageKey = ({ message }: Diagnostic): string => message.replace(/\bline \d+|:\d+(?::\d+)?/g, '');

/** Each old error accounts for at most one of the current ones, so a second of the same kind is new. */
export function newErrors(
  current: readonly FoundError[],
  old: readonly FoundError[],
  diff: readonly FileDiff[],
): FoundError[] {
  const diffs = new Map(diff.map((file) => [file.oldPath ?? file.path, file]));
  const unmatched = new Set(
    old.map((error) => {
      const changes = diffs.get(error.path);
      return {
        ...error,
        messageKey: messageKey(error),
        path: changes?.path ?? error.path,
        lines: linesNow(error.line, changes),
      };
    }),
  );
  type Old = typeof unmatched extends Set<infer Item> ? Item : never;
  const isAt = (was: Old, is: FoundError): boolean =>
    was.path === is.path && was.lines[0] <= is.line && is.line <= was.lines[1];
  const rules: ((was: Old, is: FoundError) => boolean)[] = [
    (was, is) => isAt(was, is) && was.text === is.text && was.messageKey === messageKey(is),
    // The line was moved, perhaps to another file.
    (was, is) => was.text === is.text && was.messageKey === messageKey(is),
    // The line was edited.
    (was, is) => isAt(was, is) && was.messageKey === messageKey(is),
    // The message spells out a type that has changed.
    (was, is) => isAt(was, is) && was.text === is.text && !!is.code && was.code === is.code && was.column === is.column,
  ];
  const takeMatch = (matches: (typeof rules)[number], error: FoundError): boolean => {
    for (const was of unmatched) if (matches(was, error)) return unmatched.delete(was);
    return false;
  };
  return rules.reduce((left, rule) => left.filter((error) => !takeMatch(rule, error)), [...current]);
}
