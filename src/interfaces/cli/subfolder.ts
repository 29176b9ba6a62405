// Started in a subfolder, the command answers for the whole repository. Paths that were typed from there still work.
import { existsSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';

/** The arguments that may name a file, also within the changes of an edit. */
const PATHS = new Set(['path', 'paths', 'to', 'cwd']);
const REFERENCES = new Set(['target', 'targets', 'about']);

/** `subfolder` is the working folder's path relative to `root`. */
export function fromSubfolder(
  input: Record<string, unknown>,
  root: string,
  subfolder: string,
): Record<string, unknown> {
  const moved = (written: string, isPath: boolean): string => {
    const [, negation = '', path = '', rest = ''] = /^(!?)([^#:]*)(.*)$/s.exec(written) ?? [];
    const first = path.split(/[/\\]/)[0];
    if (!first || isAbsolute(written)) return written;
    // A bare word or `pr:12` is a symbol or a record, and a bare glob matches at any depth.
    if (isPath ? /[*?{]/.test(first) : !/[./\\]/.test(path) && rest !== '' && !/^(?:#|:\d+$)/.test(rest))
      return written;
    const isHere = existsSync(join(root, subfolder, path));
    const startsHere = existsSync(join(root, subfolder, first)) || (isPath && !existsSync(join(root, first)));
    // Answers print paths relative to the root, so those work too.
    const isMeant = isHere || (startsHere && !existsSync(join(root, path)));
    return isMeant ? negation + posix.join(subfolder, path) + rest : written;
  };
  const visit = (value: unknown, key: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => visit(item, key));
    if (typeof value === 'string') return PATHS.has(key) || REFERENCES.has(key) ? moved(value, PATHS.has(key)) : value;
    return key === 'changes' && typeof value === 'object' && value ? visitFields({ ...value }) : value;
  };
  const visitFields = (fields: Record<string, unknown>): Record<string, unknown> =>
    Object.fromEntries(
      Object.entries(fields).map(([key, value]) => [
        key,
        key === 'to' && fields.op !== 'move' ? value : visit(value, key),
      ]),
    );
  if (input.repository !== undefined) return input;
  // A command runs in the user's working folder by default.
  return visitFields(input.command !== undefined && input.cwd === undefined ? { ...input, cwd: '.' } : input);
}
