// Parses the shell lines in which a project declares its commands. Nothing here runs them.

/** A program and its arguments, after any `NAME=value` that sets an environment variable. */
export type Words = readonly string[];

export const isAssignment = (word: string): boolean => /^[A-Za-z_]\w*=/.test(word);

const TOKEN = /&&|\|\||[;|&\n]|(?:"[^"]*"|'[^']*'|[^\s"';|&])+/g;
const SEPARATOR = /^(?:&&|\|\||[;|&\n])$/;

/** The simple commands of a script, in order, without quotes. Variables and substitutions stay as they are written. */
export function commandsIn(script: string): Words[] {
  const commands: string[][] = [[]];
  for (const token of script.slice(0, 10_000).match(TOKEN) ?? []) {
    if (SEPARATOR.test(token)) commands.push([]);
    else commands.at(-1)?.push(token.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  }
  return commands.filter((words) => words.length > 0);
}

/** Whether the word needs a shell to expand it. */
export const needsShell = (word: string): boolean => /[$`<>\\]|\{\{/.test(word);

export function splitAssignments(words: Words): { env: Record<string, string>; command: Words } {
  const start = words.findIndex((word) => !isAssignment(word));
  const assignments = start < 0 ? words : words.slice(0, start);
  const env = Object.fromEntries(assignments.map((word) => word.split(/=(.*)/s, 2)));
  return { env, command: words.slice(assignments.length) };
}

/** Formats a command for display, and for pasting into a POSIX shell. Never execute this string. */
export function commandLine(words: Words, cwd: string): string {
  const quoted = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  const { env, command } = splitAssignments(words);
  const line = [...Object.entries(env).map(([name, value]) => `${name}=${quoted(value)}`), ...command.map(quoted)];
  return `${cwd === '.' ? '' : `cd ${quoted(cwd.replace(/^-/, './-'))} && `}${line.join(' ')}`;
}
