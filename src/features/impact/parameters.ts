// Finds a function's parameters in its text.

/** What may stand between a name and its parameters: type parameters, or the start of a function that is assigned. */
const BEFORE_PARAMETERS =
  /^["'`\]]?[?!=]?[ \t]*(?:(?::[^=\n]*)?[=:]\s*(?:async\s*)?(?:function\b[\s*]*\w*[ \t]*)?)?(?:<.*?>|\[.*?\])?[ \t]*\(/s;

/** Returns the text after the name. `header` starts on the line of the name. */
export function textAfterName(header: string, name: string): string {
  const escaped = name.replace(/[^\p{L}\p{N}_]/gu, '.');
  const match = new RegExp(`(?<![\\p{L}\\p{N}_])${escaped}(?![\\p{L}\\p{N}_])`, 'u').exec(header);
  return match ? header.slice(match.index + match[0].length) : header.slice(Math.max(0, header.indexOf('(')));
}

/** The offset of the parenthesis that opens the parameters, if they have one. A parenthesis in the body is not taken. */
export function parametersStart(afterName: string): number | undefined {
  const match = BEFORE_PARAMETERS.exec(afterName);
  return match ? match[0].length - 1 : undefined;
}

/** Parameters without parentheses, as in `def pay amount` and `amount => …`. */
export function bareParameters(afterName: string): string {
  return (
    /^[^\n;{#]*/
      .exec(afterName)?.[0]
      .replace(/=>.*|^ *= (?!.*=>).*/, '')
      .trim() ?? ''
  );
}

const STRING = /"(?:\\.|[^"\\])*"/g;
const INNERMOST_BRACKETS = /[([{<][^()[\]{}<>]*[)\]}>]/;
/** Has a default, is marked optional, or takes the remaining arguments. */
const OPTIONAL = /=|^\w+\?(?::|$)|^\*{1,2}(?:[a-z_]|$)|^\/$|^\w*\.{3}/;
const OTHER_KEYWORDS = /(?:^|,)\*\*\w+(?::[\w.]+)?$/;

/** Whether the list only gained optional parameters at its end. Both lists have no spaces, and only double quotes. */
export function onlyGainedOptional(before: string, after: string): boolean {
  // A parameter that collects the other keywords must stay last, so new ones go before it.
  const last = OTHER_KEYWORDS.exec(before)?.[0].replace(',', '') ?? '';
  if (!after.endsWith(last)) return false;
  const [old = '', now = ''] = [before, after].map((list) => (last ? list.replace(OTHER_KEYWORDS, '') : list));
  if (!now.startsWith(old && `${old},`)) return false;
  let added = now
    .slice(old ? old.length + 1 : 0)
    .replace(STRING, '')
    .replace(/[=-]>/g, '');
  while (INNERMOST_BRACKETS.test(added)) added = added.replace(INNERMOST_BRACKETS, '');
  return added.split(',').every((parameter) => OPTIONAL.test(parameter));
}
