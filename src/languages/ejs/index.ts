// EJS: JavaScript between `<%` and `%>`.
import type { HostFile } from '../host.ts';
import { javascript, linking } from '../javascript/index.ts';
import { templateNameIn } from '../javascript/templates.ts';
import type { Grammar, Language } from '../language.ts';
import { parentOf } from '../paths.ts';
import { defineTemplate, folderAndFile } from '../template/definitions.ts';
import { firstFound, inAnyFolder, inFolder, searchIn } from '../template/lookup.ts';
import { findScriptlets, programOf } from '../template/scriptlets.ts';
import { useHelper, useTemplate, withTemplateRules } from '../template/uses.ts';

const grammar = javascript.grammar as Grammar;
const inViews = searchIn('views|templates?');
/** Before EJS 3, an include was written `<% include path %>` and not as a function call. */
const OLD_INCLUDE = /^\s*include\s+[\w./-]+\s*$/;

const script: Language = {
  ...javascript,
  grammar: {
    ...grammar,
    rules: withTemplateRules(grammar.rules, {
      call_expression(node, out) {
        const name = node.field('arguments')?.first;
        if (/^(?:include|partial|layout)$/.test(node.first?.text ?? '')) useTemplate(name, templateNameIn(name), out);
      },
    }),
    expressions: {
      ...grammar.expressions,
      // A name that the template does not declare is a helper, or data of unknown type.
      identifier: (node, out) =>
        out.isVariable(node) || /^[A-Z][a-z]+$|^JSON$/.test(node.text)
          ? out.name(node)
          : useHelper('function', node, out),
    },
  },
};

async function read(file: HostFile): Promise<void> {
  const [template, tags] = [defineTemplate(file), findScriptlets(file)];
  const includes = new Set(tags.filter(({ text }) => OLD_INCLUDE.test(text)));
  for (const { code } of includes) {
    file.add(template, code, (node, out) => {
      for (const name of node.matches(/\S+/g).slice(1)) useTemplate(name, name.text, out);
    });
  }
  const code = programOf(
    file,
    tags.filter((tag) => !includes.has(tag)),
    {
      lineComment: /(?<=^|\s)\/\//,
      continuation: /^\s*(?:else|case|default|catch|finally)\b/,
    },
  );
  await file.embed(template, script, file.root, { code });
}

function findTemplates(name: string, from: string, paths: readonly string[]): string[] {
  if (from.endsWith('.ejs')) return firstFound(inFolder(parentOf(from), name, paths), inViews(name, from, paths));
  // In a name that JavaScript code renders, `../` leads out of the views folder.
  const outside = name.startsWith('../') ? inAnyFolder(name.replace(/^(?:\.\.\/)+/, ''), paths) : [];
  return firstFound(inViews(name, from, paths), outside);
}

export const ejs: Language = {
  name: 'EJS',
  files: ['.ejs'],
  role: 'template',
  host: { read, nameOf: folderAndFile },
  linking: { ...linking, deadCode: undefined },
  findTemplates,
};
