// Reads the syntax that Django, Jinja, Nunjucks and Twig share. Their expressions differ in small ways, so no grammar
// is used: the role of each name is inferred from the tokens beside it.
import { type Expression, either, moduleNamed, UNKNOWN } from '../expression.ts';
import { words } from '../forms.ts';
import type { HostFile } from '../host.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';
import { Definitions } from '../template/definitions.ts';
import { type Boundary, type Delimiter, findBlocks, findTags, STRING, type Tag } from '../template/tags.ts';
import { useHelper, useTemplate } from '../template/uses.ts';

/** The names of the members that `.name` may mean. */
export type MemberNames = (name: string) => string[];

const DELIMITERS: Delimiter[] = [
  { open: /\{%[-+~]?\s*comment\b/, close: /\{%[-+~]?\s*endcomment\s*[-+~]?%\}/, holds: 'comment' },
  { open: /\{%[-+~]?\s*(?:raw|verbatim)\b/, close: /\{%[-+~]?\s*end(?:raw|verbatim)\b/, holds: 'text' },
  // `{#id {` in an inline style sheet is a selector, not a comment.
  { open: /\{#(?![\w-]{1,80} ?[{,])/, close: /#\}/, holds: 'comment' },
  { open: /\{%[-+~]?/, close: /%\}/, holds: 'code' },
  { open: /\{\{/, close: /\}\}/, holds: 'code' },
];
const TOKEN = new RegExp(String.raw`${STRING.source}|[\p{L}\p{N}_]+|[=!<>]=|\.\.|\|\||\S`, 'gu');
const KEYWORDS = new Set(words('and or not in is if else as with only import true false none null True False None'));
const CONTROL = /^(?:if|elif|elseif|else|for|empty|set|with|call|do|block)$/;
const INCLUDES = /^(?:extends|include|embed|import|from|use)$/;

const isName = (token: Node | undefined): token is Node => /^[\p{L}_]/u.test(token?.text ?? '');
const isString = ({ text }: Node): boolean => /^["']/.test(text);
const isStatement = ({ opening }: Tag): boolean => opening.startsWith('{%');

function boundaryOf(tag: Tag): Boundary {
  const [, end, kind] = (isStatement(tag) && /^\s*(end)?(if|for|block|macro)\b/.exec(tag.text)) || [];
  // Twig's `{% block title 'Home' %}` has no end tag.
  const hasNoEndTag = kind === 'block' && !/^\s*block\s+\S+(?:\s+(?:scoped|required))*\s*[-+~]?$/.test(tag.text);
  return end ? { closes: kind } : hasNoEndTag ? {} : { opens: kind };
}

/**
 * Whether a round or square bracket lacks its partner. A tag with braces or an open string is not judged, since it may
 * have been cut short at a `}}` inside them.
 */
function hasLoneBracket({ text }: Tag): boolean {
  if (!/[()[\]]/.test(text)) return false;
  const code = text.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/gs, '');
  const countOf = (bracket: string): number => code.split(bracket).length;
  return !/[{"'#]/.test(code) && (countOf('(') !== countOf(')') || countOf('[') !== countOf(']'));
}

class Reader {
  readonly #memberNames: MemberNames;
  /** The variables that the template has declared so far. They shadow helpers of the same name. */
  readonly #variables = new Set<string>();
  /** The names by which a Twig template calls its own macros. */
  readonly #ownAliases = new Set(['_self']);

  constructor(memberNames: MemberNames) {
    this.#memberNames = memberNames;
  }

  statement(node: Node, out: Recorder): void {
    const [word, ...tokens] = node.matches(TOKEN);
    if (!isName(word) || word.text.startsWith('end')) return;
    if (word.text === 'load') for (const name of tokens.filter(isName)) out.import(name, moduleNamed(name.text));
    else if (word.text === 'macro') this.#declare(tokens.slice(1));
    else if (INCLUDES.test(word.text)) this.#include(node, word.text, tokens, out);
    else if (word.text === 'for' || word.text === 'set') {
      const end = tokens.findIndex(({ text }) => text === 'in' || text === '=');
      this.expression(tokens.slice(end < 0 ? 1 : end + 1), out);
      this.#declare(tokens.slice(0, end < 0 ? 1 : end));
    } else if (/^(?:filter|apply)$/.test(word.text) && isName(tokens[0])) {
      out.call(useHelper('filter', tokens[0], out));
      this.expression(tokens.slice(1), out);
    } else {
      if (!CONTROL.test(word.text)) out.call(useHelper('tag', word, out));
      this.expression(word.text === 'block' ? tokens.slice(1) : tokens, out);
    }
  }

  expression(tokens: readonly Node[], out: Recorder): void {
    let value = UNKNOWN;
    for (const [index, token] of tokens.entries()) {
      const [earlier, before, after] = [-2, -1, 1].map((step) => tokens[index + step]?.text);
      const holder = value;
      if (token.text !== '.') value = UNKNOWN;
      if (!isName(token)) continue;
      const isKey = after === '=' || (after === ':' && (before === '{' || before === ','));
      let uses: Expression[] = [];
      if (before === '.' && this.#ownAliases.has(earlier ?? '')) uses = [useHelper('function', token, out)];
      else if (before === '.') uses = this.#memberNames(token.text).map((name) => out.member(holder, token, name));
      else if (before === '|') out.call(useHelper('filter', token, out));
      else if (KEYWORDS.has(token.text) || isKey) continue;
      else if (before === 'as') this.#declare([token]);
      else if (before === 'is' || (before === 'not' && earlier === 'is')) out.call(useHelper('test', token, out));
      else if (token.text === 'include' && after === '(') this.#templates(tokens.slice(index + 2, index + 5), out);
      else if (!this.#variables.has(token.text)) uses = [useHelper('function', token, out)];
      if (after === '(') for (const use of uses) out.call(use);
      else value = uses[0] ?? UNKNOWN;
    }
  }

  #declare(tokens: readonly Node[]): void {
    for (const { text } of tokens.filter(isName)) this.#variables.add(text);
  }

  /** Records the templates that the strings name, and returns the first. */
  #templates(tokens: readonly Node[], out: Recorder): Expression {
    const templates = tokens.flatMap((token, index) => {
      const joins = (step: number): boolean => /^[~+|]$/.test(tokens[index + step]?.text ?? '');
      // A later string may be a part of the condition that chooses the template.
      if (!isString(token) || joins(-1) || (index > 0 && !/[./]/.test(token.text))) return [];
      return useTemplate(token, token.text.slice(1, -1).replace(/#\{.*\}/, '*') + (joins(1) ? '*' : ''), out);
    });
    return templates[0] ?? UNKNOWN;
  }

  #include(node: Node, word: string, tokens: readonly Node[], out: Recorder): void {
    const end = tokens.findIndex(({ text }) => /^(?:with|import|as)$/.test(text));
    const [named, rest] = end < 0 ? [tokens, []] : [tokens.slice(0, end), tokens.slice(end + 1)];
    const template = this.#templates(named, out);
    if (word === 'import' && rest[0]) {
      if (named[0]?.text !== '_self') out.import(node, either(template, UNKNOWN), { as: rest[0].text });
      else this.#ownAliases.add(rest[0].text);
    } else if (word === 'from') {
      for (const [index, name] of rest.entries()) {
        if (!isName(name) || (index > 0 && rest[index - 1]?.text !== ',')) continue;
        const alias = rest[index + 1]?.text === 'as' ? rest[index + 2] : name;
        if (named[0]?.text !== '_self') out.import(node, out.member(template, name), { as: alias?.text });
      }
    } else this.expression(tokens, out);
  }
}

export function readJinja(file: HostFile, memberNames: MemberNames): void {
  const tags = findTags(file, DELIMITERS);
  const blocks = findBlocks(file, tags, boundaryOf);
  const [definitions, reader] = [new Definitions(file), new Reader(memberNames)];
  for (const tag of tags) {
    if (hasLoneBracket(tag)) file.error(tag.start, 'the brackets do not match');
    const [, kind, name] =
      (isStatement(tag) && /^\s*(block|macro)\s+([\p{L}\p{N}_][\p{L}\p{N}_-]*)/u.exec(tag.text)) || [];
    if (name) definitions.add(kind === 'macro' ? 'macro' : 'section', name, blocks.get(tag) ?? tag);
    file.add(definitions.at(tag.start), tag.code, (node, out) =>
      isStatement(tag) ? reader.statement(node, out) : reader.expression(node.matches(TOKEN), out),
    );
  }
}
