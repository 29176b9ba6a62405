// ERB, with the conventions of Rails: helpers, partials, and the controller behind a view's instance variables.
import { type Expression, either, guess, instance, memberOf, moduleNamed, UNKNOWN } from '../expression.ts';
import type { HostFile } from '../host.ts';
import type { Grammar, Language } from '../language.ts';
import type { Node } from '../node.ts';
import { parentOf } from '../paths.ts';
import type { ExpressionRules, Recorder } from '../recorder.ts';
import { argumentsOf } from '../ruby/expressions.ts';
import { ruby } from '../ruby/index.ts';
import { defineTemplate, folderAndFile } from '../template/definitions.ts';
import { firstFound, inAnyFolder, inFolder, searchIn } from '../template/lookup.ts';
import { findScriptlets, programOf } from '../template/scriptlets.ts';
import { helperValue, withTemplateRules } from '../template/uses.ts';
import type { HelperKind } from '../template-names.ts';

const grammar = ruby.grammar as Grammar;
const inViews = searchIn('views');

const nameOf = (path: string): string => /(?<=^|\/)(?:views|components)\/.*/.exec(path)?.[0] ?? folderAndFile(path);

/** An instance of the class that `admin/users_controller` names. */
function instanceNamed(path: string): Expression {
  const names = path.split('/').map((part) => part.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase()));
  return instance(either(names.reduce(memberOf, moduleNamed('')), helperValue('class', names.join('::'))));
}

/** Returns Ruby's rules, adapted to the template with this name. */
function rubyIn(name: string): Language {
  const componentPath = /^components\/(.*?)\./.exec(name)?.[1];
  const component = componentPath ? instanceNamed(componentPath) : UNKNOWN;
  // Any controller may render a partial or a layout, so only other views are linked to their folder's controller.
  const folder = /^views\/(.+)\/[^_/][^/]*$/.exec(name)?.[1];
  const controller = folder && guess([either(instanceNamed(`${folder}_controller`), instanceNamed(folder), UNKNOWN)]);
  const bareCall = (node: Node, kind: HelperKind, out: Recorder): Expression => {
    const own = componentPath ? [memberOf(component, node.text)] : [];
    return out.call(out.use(node, either(...own, out.lookUp(node), helperValue(kind, node.text))));
  };
  const expressions: ExpressionRules = {
    ...grammar.expressions,
    // A bare name may also be a local variable that is passed to the template.
    identifier: (node, out) => (out.isVariable(node) ? out.name(node) : bareCall(node, 'value', out)),
    instance_variable: (node, out) => out.member(controller || component, node),
    call(node, out) {
      const [receiver, method] = [node.field('receiver'), node.field('method')];
      if (method && (!receiver || receiver.text === 'helpers')) return bareCall(method, 'function', out);
      return grammar.expressions.call?.(node, out) ?? UNKNOWN;
    },
  };
  const rules = withTemplateRules(grammar.rules, {
    call(node, out) {
      const [title] = argumentsOf(node);
      if (title && node.field('block') && node.field('method')?.text === 'content_for')
        out.define(node, title, 'section', { name: title.text.replace(/^[:'"]|['"]$/g, '') });
    },
  });
  return { ...ruby, grammar: { ...grammar, rules, expressions } };
}

async function read(file: HostFile): Promise<void> {
  const code = programOf(file, findScriptlets(file), {
    lineComment: /(?<=^|\s)#(?!\{)/,
    continuation: /^\s*(?:when|in)\b/,
  });
  const template = defineTemplate(file);
  // A partial may declare its variables in a `locals:` comment. They shadow helpers of the same name.
  const { 0: signature, index: start = 0 } = /<%#\s*locals:\s*\([^%]*/.exec(file.text) ?? {};
  if (signature)
    file.add(template, { start, end: start + signature.length }, (node, out) => {
      for (const name of node.matches(/(?<=[(,]\s{0,40})\w+(?=:)/g)) out.bind(name, UNKNOWN, { text: name.text });
    });
  await file.embed(template, rubyIn(file.name), file.root, { code });
}

/**
 * A name without a folder is looked up in the folder of the view or controller that renders it, then in `application`.
 */
function findNamed(name: string, from: string, paths: readonly string[]): string[] {
  if (name.startsWith('./')) return inFolder(parentOf(from), name, paths);
  if (name.includes('/')) return inViews(name, from, paths);
  const folder = /(?:^|\/)(?:controllers|mailers)\/(.+?)(?:_controller)?\.rb$/.exec(from)?.[1];
  // The controller may have inherited a partial, or render this view for another folder.
  const partials = name.startsWith('_') ? inAnyFolder(name, paths) : [];
  return firstFound(
    folder ? inViews(`${folder}/${name}`, from, paths) : inFolder(parentOf(from), name, paths),
    inViews(`application/${name}`, from, paths),
    inViews(name, from, paths),
    partials.length === 1 ? partials : [],
  );
}

function findTemplates(name: string, from: string, paths: readonly string[]): string[] {
  const [found, format] = [findNamed(name, from, paths), /\.\w+\.erb$/.exec(from)?.[0]];
  return firstFound(
    found.filter((path) => format && path.endsWith(format)),
    found,
  );
}

export const erb: Language = {
  name: 'ERB',
  files: ['.erb', '.rhtml'],
  role: 'template',
  host: { read, nameOf, embeds: ruby },
  linking: ruby.linking,
  findTemplates,
};
