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
