// Handles templates whose code blocks span several tags, as in ERB and EJS. The code of all tags is parsed as one
// program, with spaces in place of the markup.
import { blank } from '../forms.ts';
import type { HostFile, Range } from '../host.ts';
import { type Delimiter, findTags, STRING, type Tag } from './tags.ts';

const DELIMITERS: Delimiter[] = [
  { open: /<%%/, holds: 'text' },
  { open: /<%[-_]?#/, close: /%>/, holds: 'comment' },
  { open: /<%(?:==|[-=_])?/, close: /(?:-|(?<=\s)_)?%>/, holds: 'code' },
];

export const findScriptlets = (file: HostFile): Tag[] => findTags(file, DELIMITERS);

export interface Statements {
  /** Matches the start of a comment that runs to the end of its line. */
  lineComment: RegExp;
  /**
   * Matches code that continues the previous tag's statement, such as `else`, so no semicolon may come between them.
   */
  continuation?: RegExp;
}

/** Returns the file's text with only the code of these tags, and a semicolon in place of each opening delimiter. */
export function programOf(file: HostFile, tags: readonly Tag[], { lineComment, continuation }: Statements): string {
  let [program, position] = ['', 0];
  for (const { start, code, text } of tags) {
    const separator = continuation?.test(text) ? ' ' : ';';
    // A line comment ends with its tag. It is blanked so that it does not swallow the next tag on the same line.
    const lastLine = text.lastIndexOf('\n') + 1;
    const found = text.slice(lastLine).replace(STRING, blank).search(lineComment);
    const comment: Range = { start: found < 0 ? code.end : code.start + lastLine + found, end: code.end };
    if (found >= 0) file.comment(comment);
    program += blank(file.text.slice(position, start)) + separator + blank(file.text.slice(start + 1, code.start));
    program += file.text.slice(code.start, comment.start);
    position = comment.start;
  }
  return program + blank(file.text.slice(position));
}
