// Valid Ruby that the grammar rejects.
import { blank } from '../forms.ts';

/** A heredoc inside an interpolation: the code before it, its opening, its tag, the rest of that line, and its body. */
const NESTED_HEREDOC = /(#\{[^{}<]{0,200})(<<[~-]?['"]?(\w+)['"]?)(.*\n)((?:.*\n){0,200}?[ \t]*\3$)/gm;

export function repair(text: string): string {
  return text.replace(
    NESTED_HEREDOC,
    (_, before: string, opening: string, _tag, rest: string, body: string) =>
      before + "''".padEnd(opening.length) + rest + blank(body),
  );
}
