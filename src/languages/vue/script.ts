// JavaScript and TypeScript with Vue's additions, for a component's scripts and for other modules that use Vue.
import { pascalCase } from '../component/names.ts';
import { either, globalName, memberOf, resultOf } from '../expression.ts';
import { stringOf } from '../javascript/expressions.ts';
import { javascript } from '../javascript/index.ts';
import type { Grammar, Language } from '../language.ts';
import type { Node } from '../node.ts';
import type { ExpressionRules, Recorder, Rules } from '../recorder.ts';
import { tsx, typescript } from '../typescript/index.ts';
import { definedOptions, instanceOf, optionsAround, storeCallOf } from './options.ts';

/** `app.component('name', value)` makes a tag that every template can use. */
function registerComponent(call: Node, out: Recorder): void {
  if (call.field('function')?.field('property')?.text !== 'component') return;
  const [name, value] = call.field('arguments')?.children ?? [];
  const tag = stringOf(name);
  if (tag && value) out.export(globalName(pascalCase(tag)), out.expression(value));
}

/**
 * Nuxt's `#imports` and `#components` export the auto-imported names. Returns whether the statement imports from
 * either.
 */
function importFromNuxt(statement: Node, out: Recorder): boolean {
  const source = stringOf(statement.field('source'));
  if (source !== '#imports' && source !== '#components') return false;
  for (const specifier of statement.child('import_clause')?.child('named_imports')?.children ?? []) {
    const [name = specifier, alias] = [specifier.field('name'), specifier.field('alias')];
    out.skip(alias);
    const value = out.name(name, source === '#imports' ? name.text : globalName(name.text));
    // Without an alias, a name from `#imports` needs no binding: it is resolved as an auto-import.
    out.import(specifier, either(value), { as: source === '#components' ? (alias ?? name).text : alias?.text });
  }
  return true;
}

function withVue(language: Language): Language {
  const grammar = language.grammar as Grammar;
  const plain = grammar.expressions as Record<'this' | 'call_expression', ExpressionRules[string]>;
  const expressions: ExpressionRules = {
    ...grammar.expressions,
    this(node, out) {
      const options = optionsAround(node);
      if (!options) return plain.this(node, out);
      const store = storeCallOf(options);
      return store ? resultOf(out.expression(store)) : instanceOf(options, out);
    },
    call_expression(node, out) {
      const result = plain.call_expression(node, out);
      registerComponent(node, out);
      if (node.startsWith('withDefaults(')) return out.expression(node.field('arguments')?.first);
      if (node.startsWith('defineProps<')) return out.expression(node.field('type_arguments')?.first);
      const options = definedOptions(node);
      return options ? out.expression(options) : result;
    },
  };
  const rules: Rules = {
    ...grammar.rules,
    import_statement(node, out) {
      if (!importFromNuxt(node, out)) grammar.rules.import_statement?.(node, out);
    },
  };
  return {
    ...language,
    grammar: { ...grammar, rules, expressions },
    recognises: (text) =>
      /\.component\(\s*['"]|\bmethods: ?\{|\bmixins: ?\[|\bdefineStore\(|from ['"]#(?:imports|components)/.test(text),
  };
}

export const vueJavaScript = withVue(javascript);
export const vueTypeScript = withVue(typescript);

/** The language for each value of a script's `lang` attribute. */
export const SCRIPT_LANGUAGES = new Map([
  ['js', vueJavaScript],
  ['jsx', vueJavaScript],
  ['ts', vueTypeScript],
  ['tsx', withVue(tsx)],
]);

/** A template unwraps refs, so `user.name` there may mean `user.value.name`. */
function forTemplates(language: Language): Language {
  const grammar = language.grammar as Grammar;
  const expressions: ExpressionRules = {
    ...grammar.expressions,
    member_expression(node, out) {
      const [holder, name] = [out.expression(node.field('object')), node.field('property')];
      return out.member(holder, name, undefined, memberOf(memberOf(holder, 'value'), name?.text ?? ''));
    },
  };
  return { ...language, grammar: { ...grammar, expressions } };
}

export const templateJavaScript = forTemplates(vueJavaScript);
export const templateTypeScript = forTemplates(vueTypeScript);
