// Angular: TypeScript files with decorated classes, and the HTML files that are their templates.

import { linkingWithReserved } from '../component/linking.ts';
import { globalValue } from '../expression.ts';
import type { HostFile } from '../host.ts';
import { linking } from '../javascript/index.ts';
import type { Language } from '../language.ts';
import { typescript } from '../typescript/index.ts';
import { readClasses } from './classes.ts';
import { fileNameOf, ownerName } from './names.ts';
import { readTemplate } from './template.ts';

/** Notation that only Angular's templates have. */
const NOTATION =
  /\s(?:\*[a-z]\w+|\[\(?[\w.@-]+\)?\]|\([\w.:-]+\))="|^[ \t]*@(?:if|for|switch) ?\(.*\{$|<(?:ng-(?:container|content|template)|router-outlet|app-[a-z-]+)\b/m;
/** Notation of templates that a server fills in. */
const OTHER_NOTATION = /\{%|<%|\{\{-? ?[#.>]/;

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

/** A template whose name does not say that it is one. */
const htmlWith = (notation: RegExp): Language => ({
  ...angularTemplate,
  files: ['.html'],
  recognises: (text) => notation.test(text) && !OTHER_NOTATION.test(text) && !/<html\b/i.test(text),
});

export const angularHtml = htmlWith(NOTATION);

/** Jinja writes a call in the same way, so this is tried after it. */
export const angularHtmlWithCalls = htmlWith(/\{\{ ?\w+\(\)/);

export const angularTypeScript: Language = {
  ...typescript,
  host: { read: readClasses },
  linking: linkingWithReserved(
    /^(?:ng[A-Z]\w+|writeValue|registerOn\w+|setDisabledState|validate|can[A-Z]\w+|resolve)$/,
  ),
  recognises: (text) =>
    text.includes('@angular/core') && /@(?:Component|Directive|Pipe|Injectable|NgModule)\(/.test(text),
};
