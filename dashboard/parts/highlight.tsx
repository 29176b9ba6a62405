// Source as coloured lines. Only the text and the class names of the highlighter's output are used.
import hljs from 'highlight.js/lib/common';
import type { JSX } from 'preact';

/** Highlighting a larger file or a longer line would stall the page. */
const MAX_CHARACTERS = 400_000;
const LONGEST_LINE = 2000;

function treeOf(lines: readonly string[], path: string): Node {
  const text = lines.join('\n');
  const extension = path.split(/[./]/).at(-1) ?? '';
  // Components and templates have many extensions. Markup's rules also colour the scripts and styles in them.
  const language = !hljs.getLanguage(extension) && /^\s*</.test(text) ? 'xml' : extension;
  const isCheap = text.length <= MAX_CHARACTERS && lines.every(({ length }) => length <= LONGEST_LINE);
  // The HTML parser would turn a lone carriage return into a line break, and so shift the lines.
  if (!isCheap || !hljs.getLanguage(language) || text.includes('\r')) return new Text(text);
  const { value } = hljs.highlight(text, { language, ignoreIllegals: true });
  return new DOMParser().parseFromString(`<body>${value}`, 'text/html').body;
}

/** Marks the matches. `pattern` must be one capturing group, so that `split` keeps them. */
export function marked(text: string, pattern?: RegExp): (string | JSX.Element)[] {
  return pattern
    ? text.split(pattern).map((piece, index) => (index % 2 ? <mark key={index}>{piece}</mark> : piece))
    : [text];
}

export function highlight(lines: readonly string[], path: string, pattern?: RegExp): JSX.Element[] {
  const rows: (string | JSX.Element)[][] = [[]];
  const visit = (node: Node, kind: string): void => {
    if (node instanceof Text) {
      for (const [index, piece] of node.data.split('\n').entries()) {
        if (index > 0) rows.push([]);
        const shown = marked(piece, pattern);
        if (piece)
          rows.at(-1)?.push(
            ...(kind
              ? [
                  <span key={undefined} class={kind}>
                    {shown}
                  </span>,
                ]
              : shown),
          );
      }
    } else for (const child of node.childNodes) visit(child, (node as Element).className || kind);
  };
  visit(treeOf(lines, path), '');
  return rows.map((row, index) => <code key={index}>{row}</code>);
}
