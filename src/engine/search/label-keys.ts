// Reads the label on a line of a translation file, and says how code may spell its key.

export interface Label {
  text: string;
  /** The keys that it is nested in, then its own. */
  keys: string[];
}

/** `key: text`, `"key": "text"`, `'key' => 'text'`, `key=text` and `<string name="key">text</string>`. */
const ON_ONE_LINE = [
  /^\s*<\w+ name="(?<key>[^"]+)"[^>]*>(?<text>[^<]*)/,
  /^\s*(?<quote>["'])(?<key>.+?)\k<quote>\s*(?:=>|[:=])\s*(?<text>.*)/,
  /^\s*(?<key>[\w.-]+)\s*[:=]\s*(?<text>.*)/,
];
/** Gettext and the XML formats put the key on the line above. */
const ON_TWO_LINES = [
  /^msgid "(?<key>.+)"\s+msgstr (?<text>.*)/,
  /^\s*<source>(?<key>[^<]+)<\/source>\s+<target[^>]*>(?<text>[^<]*)/,
  /^\s*<data name="(?<key>[^"]+)"[^>]*>\s+<value>(?<text>[^<]*)/,
];
/** Code names a label without its plural form. */
const PLURAL_FORM = /(?:^|[._])(?:zero|one|two|few|many|other|plural)$/;
export const LONGEST_LINE = 1000;

const fieldsOf = (patterns: readonly RegExp[], text: string): Record<string, string> | undefined =>
  patterns.map((pattern) => pattern.exec(text.slice(0, LONGEST_LINE))?.groups).find(Boolean);

export function labelAt(lines: readonly string[], line: number): Label | undefined {
  const own = lines[line - 1] ?? '';
  const { key, text } = fieldsOf(ON_ONE_LINE, own) ?? fieldsOf(ON_TWO_LINES, `${lines[line - 2] ?? ''}\n${own}`) ?? {};
  if (!key || !text) return undefined;
  const keys = /\s/.test(key) ? [key] : key.replace(PLURAL_FORM, '').split('.');
  for (let above = line - 2, indent = own.search(/\S/); above >= 0 && indent > 0; above--) {
    const depth = lines[above]?.search(/[^\s#]/) ?? -1;
    if (depth < 0 || depth >= indent || /^\s*(?:#|\/\/)/.test(lines[above] ?? '')) continue;
    indent = depth;
    keys.unshift(fieldsOf(ON_ONE_LINE, lines[above] ?? '')?.key ?? '');
  }
  const unquoted = text.trim().replace(/^["']|["'][,;]?$/g, '');
  return { text: unquoted.replace(/\\(["'])/g, '$1'), keys: keys.filter(Boolean) };
}

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/**
 * Patterns for a use of the key, the most certain first. Code may put the file's name before the keys, and leaves out
 * the outer ones if they are a locale or a namespace. `needs` is a word that the using file or its path must have.
 */
export function spellingsOf({ keys }: Label, fileName: string): { pattern: RegExp; needs: string }[] {
  const parts = [fileName, ...keys];
  const dotted = keys.map((_, outer) => parts.slice(outer).map(escaped).join('[.:]'));
  const [own = '', parent = ''] = keys.toReversed();
  // A key of several words is also written as a member, as in `R.string.sign_in`.
  const alone = /^\w+(?:_|[a-z][A-Z])/.test(own)
    ? `["'\`.]${escaped(own)}(?![\\w-])`
    : `["'\`]\\.?${escaped(own)}["'\`]`;
  return [
    ...dotted.map((key) => ({ pattern: new RegExp(`(?<![\\w.-])${key}(?![\\w-]|\\.\\w)`), needs: '' })),
    { pattern: new RegExp(alone), needs: parent },
  ];
}
