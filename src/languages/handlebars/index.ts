// Handlebars and Mustache.
import { UNKNOWN } from '../expression.ts';
import type { HostFile } from '../host.ts';
import type { Language } from '../language.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';
import { Definitions, folderAndFile } from '../template/definitions.ts';
import { firstFound, searchIn } from '../template/lookup.ts';
import { type Boundary, type Delimiter, findBlocks, findTags, STRING, type Tag } from '../template/tags.ts';
import { useHelper, useTemplate } from '../template/uses.ts';

const DELIMITERS: Delimiter[] = [
  { open: /\\\{\{/, holds: 'text' },
  { open: /\{\{\{\{/, close: /\{\{\{\{\/[^}]*\}\}\}\}/, holds: 'text' },
  { open: /\{\{~?!--/, close: /--~?\}\}/, holds: 'comment' },
  { open: /\{\{~?!(?!<)/, close: /\}\}/, holds: 'comment' },
  { open: /\{\{~?(?:#?>|#\*?|!<|[{&^/$<])?/, close: /\}\}/, holds: 'code' },
];
const TOKEN = new RegExp(String.raw`${STRING.source}|\|[^|]*\||[\p{L}\p{N}_@$-]+|\S`, 'gu');
const NAME = /"[^"]*"|'[^']*'|[^\s~]+/g;
const BUILT_IN = /^(?:if|unless|each|with|else|as|this|true|false|null|undefined)$/;

const unquoted = (text: string): string => text.replace(/^["']|["']$/g, '');
const firstWord = ({ text }: Tag): string => /[^\s~]+/.exec(text)?.[0] ?? '';

function boundaryOf(tag: Tag): Boundary {
  if (tag.opening.endsWith('/')) return { closes: firstWord(tag) };
  return /[#^$]|(?<!!)</.test(tag.opening) ? { opens: firstWord(tag) } : {};
}

/** Only the first name in a tag or in brackets can be a helper. Any other name is data of unknown type. */
function readNames(node: Node, from: number, out: Recorder): void {
  const tokens = node.matches(TOKEN);
  for (const [index, token] of tokens.entries()) {
    const [before, after] = [tokens[index - 1]?.text, tokens[index + 1]];
    if (token.start < from || !/^[\p{L}_$]/u.test(token.text) || after?.text === '=' || BUILT_IN.test(token.text))
      continue;
    const isPath = after?.text === '.' && after.start === token.end;
    if (before === '.') out.member(UNKNOWN, token);
    else if (!isPath && (!before || before === '(' || before === 'else')) out.call(useHelper('function', token, out));
  }
}

async function read(file: HostFile): Promise<void> {
  const tags = findTags(file, DELIMITERS);
  const [blocks, definitions] = [findBlocks(file, tags, boundaryOf), new Definitions(file)];
  const inline = new Set<string>();
  for (const tag of tags.filter(({ opening }) => !opening.endsWith('/'))) {
    const [, kind, title] = /^\s*(inline|extend|contentFor|content)\s+["']([^"']+)/.exec(tag.text) ?? [];
    const block = blocks.get(tag);
    if (title && block) definitions.add(kind === 'inline' ? 'macro' : 'section', title, block);
    if (title && kind === 'inline') inline.add(title);
    file.add(definitions.at(tag.start), tag.code, (node, out) => {
      const [first] = /[<>]$/.test(tag.opening) ? node.matches(NAME) : [];
      const partial = first?.startsWith('(') ? undefined : first;
      const name = unquoted(partial?.text ?? '');
      if (partial && inline.has(name)) out.call(useHelper('define', partial, out, name));
      else useTemplate(partial, name, out);
      readNames(node, partial?.end ?? 0, out);
    });
  }
}

const [inViews, inPartials] = [searchIn('views|templates?'), searchIn('partials|layouts')];

function findTemplates(name: string, from: string, paths: readonly string[]): string[] {
  const [views, partials] = [inViews(name, from, paths), inPartials(name, from, paths)];
  if (/\.[cm]?[jt]s$/.test(from)) return views;
  // The package hbs registers `nav-bar.hbs` as `nav_bar`.
  return firstFound(
    partials.filter((path) => /(?:partials|layouts)\//.test(path)),
    views,
    inPartials(name.replaceAll('_', '-'), from, paths),
  );
}

export const handlebars: Language = {
  name: 'Handlebars',
  files: ['.hbs', '.handlebars', '.mustache'],
  role: 'template',
  host: { read, nameOf: folderAndFile },
  linking: { family: 'javascript', visibility: 'exports', readingCalls: true },
  findTemplates,
};

export const handlebarsHtml: Language = {
  ...handlebars,
  files: ['.html'],
  recognises: (text) => /\{\{~?[#>] ?\w/.test(text) && !text.includes('{%'),
};
