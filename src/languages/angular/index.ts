// Angular: TypeScript files with decorated classes, and the HTML files that are their templates.

import { linkingWithImplicitUses } from '../component/linking.ts';
import { globalValue } from '../expression.ts';
import type { HostFile } from '../host.ts';
import { linking } from '../javascript/index.ts';
import type { Language } from '../language.ts';
import { fileNameOf } from '../paths.ts';
import { typescript } from '../typescript/index.ts';
import { readClasses } from './classes.ts';
import { ownerName } from './names.ts';
import { readTemplate } from './template.ts';

/** Matches syntax that only Angular's templates have. */
const ANGULAR_SYNTAX =
  /\s(?:\*[a-z]\w+|\[\(?[\w.@-]+\)?\]|\([\w.:-]+\))="|^[ \t]*@(?:if|for|switch) ?\(.*\{$|<(?:ng-(?:container|content|template)|router-outlet|app-[a-z-]+)\b/m;
/** Matches the syntax of server-side templates. */
const SERVER_TEMPLATE_SYNTAX = /\{%|<%|\{\{-? ?[#.>]/;

function read(file: HostFile): Promise<void> {
  const scope = file.add(file.root, file.root, (node, out) => out.implicit(node, globalValue(ownerName(file.name))));
  return readTemplate(file, scope, file.root);
}

export const angularTemplate: Language = {
  name: 'Angular template',
  files: ['.component.html', '.ng.html'],
  role: 'code',
  host: { read, nameOf: fileNameOf },
  linking,
};

/** Recognises a template by its text when its file name ends only in `.html`. */
const htmlWith = (notation: RegExp): Language => ({
  ...angularTemplate,
  files: ['.html'],
  recognises: (text) => notation.test(text) && !SERVER_TEMPLATE_SYNTAX.test(text) && !/<html\b/i.test(text),
});

export const angularHtml = htmlWith(ANGULAR_SYNTAX);

/** Jinja writes a call in the same way, so this is tried after it. */
export const angularHtmlWithCalls = htmlWith(/\{\{ ?\w+\(\)/);

export const angularTypeScript: Language = {
  ...typescript,
  host: { read: readClasses },
  linking: linkingWithImplicitUses(
    /^(?:ng[A-Z]\w+|writeValue|registerOn\w+|setDisabledState|validate|can[A-Z]\w+|resolve)$/,
  ),
  recognises: (text) =>
    text.includes('@angular/core') && /@(?:Component|Directive|Pipe|Injectable|NgModule)\(/.test(text),
};
