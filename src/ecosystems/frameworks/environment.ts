// How code reads environment variables. Nearly every language and library spells it with `env`, so the forms are shared.

export const ENVIRONMENT_IDENTIFIERS = ['env', 'environ', 'environment', 'getenv', 'BaseSettings', 'envalid'];

const NAME = '[A-Z][A-Z\\d_]+';
/** Each pattern captures the variable's name in its only group. */
const DIRECT = [
  // `os.getenv("A")`, `ENV.fetch('A')`, `env::var("A")`, `env.bool("A")`, `process.env['A']`, `getEnvOr("A", 1)`.
  new RegExp(`(?:(?<![a-z])env|Env|ENV|[gs]etenv)\\w*!?(?:(?:\\.|::)\\w+)?\\s*[[(]\\s*["'\`](${NAME})["'\`]`, 'gd'),
  // `process.env.A`, `import.meta.env.A`, and an object of checked variables that is named so.
  new RegExp(`\\benv\\??\\.(${NAME})\\b`, 'gd'),
  // A constant that holds the name, and a variable that is declared to a validator.
  new RegExp(`\\b(?:[Ee]nv[A-Z]|ENV_)\\w+\\s*=\\s*["'](${NAME})["']`, 'gd'),
  new RegExp(`^\\s+(${NAME}): (?:str|num|bool|port|host|url|email|json)\\(`, 'gdm'),
  // A tag of a Go struct, or an option of a command-line parser.
  new RegExp(`\\benv(?:config|var)?\\s*[:=]\\s*["'](${NAME})[,"']`, 'gd'),
];
/** Each pattern captures a list of several names. */
const LISTED = [/\{([^{}]{1,2000})\}\s*(?:=\s*(?:process\.|import\.meta\.)?env\b(?![.[(])|from\s*["']\$env\/static)/dg];
/** Pydantic fills each field of such a class from the variable of that name, in any letter case. */
const SETTINGS_CLASS = /^class \w+\([\w, .]*Settings\):.*\r?\n((?:(?:[ \t].*)?\r?\n)*)/dgm;

/** The variables that the text reads, each with the offset of its name. */
export function environmentReads(text: string): { name: string; offset: number }[] {
  const groupsOf = (pattern: RegExp): { name: string; offset: number }[] =>
    Array.from(text.matchAll(pattern), (match) => ({ name: match[1] ?? '', offset: match.indices?.[1]?.[0] ?? 0 }));
  const within = (
    outer: RegExp,
    inner: RegExp,
    nameOf = (name: string, _list: string): string => name,
  ): { name: string; offset: number }[] =>
    groupsOf(outer).flatMap(({ name: list, offset }) =>
      Array.from(list.matchAll(inner), (match) => ({ name: nameOf(match[0], list), offset: offset + match.index })),
    );
  const withPrefix = (field: string, body: string): string =>
    `${/env_prefix\s*=\s*["'](\w+)/.exec(body)?.[1] ?? ''}${field}`.toUpperCase();
  return [
    ...DIRECT.flatMap(groupsOf),
    ...LISTED.flatMap((pattern) => within(pattern, new RegExp(`(?<=(?:^|[,\\n])\\s{0,20})${NAME}\\b`, 'g'))),
    ...(text.includes('BaseSettings')
      ? within(SETTINGS_CLASS, /(?<=^ {4})(?!model_config)[A-Za-z]\w*(?=: )/gm, withPrefix)
      : []),
  ];
}
