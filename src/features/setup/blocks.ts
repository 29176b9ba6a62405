// Adds lines to the end of a text so that cutting them out gives the same text back.

export interface Range {
  start: number;
  /** Before the last line's ending. */
  end: number;
}

export function lineEnding(text: string): string {
  return text[text.lastIndexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
}

/** Replaces the lines in `range`, or else appends. */
export function putBlock(text: string, lines: string, range?: Range): string {
  const ending = lineEnding(text);
  const block = lines.replaceAll('\n', ending);
  if (range) return text.slice(0, range.start) + block + text.slice(range.end);
  if (!text) return block + ending;
  return text.endsWith('\n') ? text + ending + block + ending : text + ending + ending + block;
}

export function cutBlock(text: string, { start, end }: Range): string {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  return before ? before.replace(/(?:\r?\n){1,2}$/, '') + after : after.replace(/^(?:\r?\n){1,2}/, '');
}
