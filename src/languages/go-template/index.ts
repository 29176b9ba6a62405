// Go's text/template and html/template.
import { UNKNOWN } from '../expression.ts';
import type { HostFile } from '../host.ts';
import type { Language } from '../language.ts';
import type { Node } from '../node.ts';
import type { Recorder } from '../recorder.ts';
import { Definitions, folderAndFile } from '../template/definitions.ts';
import { inAnyFolder } from '../template/lookup.ts';
import { type Boundary, type Delimiter, findBlocks, findTags, STRING, type Tag } from '../template/tags.ts';
import { useHelper, useTemplate } from '../template/uses.ts';
import { helperName } from '../template-names.ts';

const DELIMITERS: Delimiter[] = [
  { open: /\{\{(?:-\s+)?\/\*/, close: /\*\/(?:\s+-)?\}\}/, holds: 'comment' },
  // A raw string is the usual way to write braces as text.
  { open: /\{\{-?\s*`/, close: /`[^`]*?\}\}/, holds: 'text' },
  { open: /\{\{-?(?!\{)/, close: /\}\}/, holds: 'code' },
];
const TOKEN = new RegExp(`${STRING.source}|\`[^\`]*\`?|\\$?[\\p{L}\\p{N}_]+|\\S`, 'gu');
const BUILT_IN = /^(?:if|else|end|range|with|define|break|continue|nil|true|false|and|or|not|eq|ne|lt|le|gt|ge)$/;
const GO_SYNTAX = /\{\{-?\s*(?:\.[A-Z]|\.\s*-?\}\}|\$\w*\.[A-Z]|(?:define|template|block) "|end\s*-?\}\})/;

function boundaryOf({ text }: Tag): Boundary {
  const word = /^\s*(if|range|with|define|block|end)\b/.exec(text)?.[1];
  return word === 'end' ? { closes: '' } : { opens: word };
}

function readAction(node: Node, out: Recorder): void {
  const tokens = node.matches(TOKEN);
  for (const [index, token] of tokens.entries()) {
    if (!/^[\p{L}_]/u.test(token.text)) continue;
    const [before, after] = [tokens[index - 1], tokens[index + 1]];
    if (before?.text === '.' && before.end === token.start) out.member(UNKNOWN, token);
    // Hugo's partials are files in a folder of that name.
    else if (/^partial(?:Cached)?$/.test(token.text) && after?.startsWith('"'))
      for (const folder of ['partials', '_partials']) useTemplate(after, `${folder}/${after.text.slice(1, -1)}`, out);
    else if (/^(?:template|block|include)$/.test(token.text) && after?.startsWith('"')) {
      const name = after.text.slice(1, -1);
      out.call(useHelper('define', after, out, name));
      if (/\.\w+$/.test(name)) useTemplate(after, name, out);
    } else if (!BUILT_IN.test(token.text)) out.call(useHelper('function', token, out));
  }
}

async function read(file: HostFile): Promise<void> {
  const tags = findTags(file, DELIMITERS);
  const [blocks, definitions] = [findBlocks(file, tags, boundaryOf), new Definitions(file)];
  for (const tag of tags) {
    // A `block` both defines a template and calls it in place, so its tag belongs to the enclosing definition.
    file.add(definitions.at(tag.start), tag.code, readAction);
    const name = /^\s*(?:define|block)\s+"([^"]+)"/.exec(tag.text)?.[1];
    if (name)
      definitions.add('macro', name, blocks.get(tag) ?? tag, (value, out) =>
        out.export(helperName('define', name), value),
      );
  }
}

export const goTemplate: Language = {
  name: 'Go template',
  files: ['.gohtml', '.gotmpl', '.gotxt'],
  role: 'template',
  host: { read, nameOf: folderAndFile },
  linking: { family: 'go', visibility: 'exports', readingCalls: true },
  // A template is named after its file, and a path may be relative to any folder.
  findTemplates: (name, _, paths) => inAnyFolder(name.replace(/^(?:\.{0,2}\/)+/, ''), paths),
};

/** Other tools use these extensions too, so the file's text must show Go's syntax. */
export const goTemplateBySyntax: Language = {
  ...goTemplate,
  files: ['.html', '.tmpl', '.tpl'],
  recognises: (text) => GO_SYNTAX.test(text) && !/\{%-?\s*(?:extends|block|load|if|for|include)\b/.test(text),
};
