// Valid TypeScript that the grammar rejects, rewritten to the same length.

const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

export function repair(text: string): string {
  return (
    text
      // Without a semicolon, a generic call signature is read as type arguments of the line before it.
      .replace(
        /([\w>\])}'"])\n((?:[ \t]*(?:\/[/*].*|\*.*)?\n){0,60}[ \t]*)[ \t](?=<(?:\n|[A-Z]\w*[ ,>]|const ))/g,
        '$1\n$2;',
      )
      .replace(/(?<=\bexport )type(?= \*)/g, blank)
      .replace(/(?<=[<,]\s{0,40})(?:in out|in|out) (?=[A-Z])/g, blank)
      // `import('a').B` in a type becomes a plain name.
      .replace(
        /(?<!await |\(|=> )\bimport\(\s{0,40}['"][^'"\n]{1,200}['"],?\s{0,40}\)(?!\.then)/g,
        (found) => `m${blank(found.slice(1))}`,
      )
  );
}
