// Imports and exports, of ES modules and of CommonJS.
import { type Expression, memberOf, moduleNamed } from '../expression.ts';
import type { Node } from '../node.ts';
import type { Recorder, Rules } from '../recorder.ts';
import { isFunction, keyOf, stringOf } from './expressions.ts';

/** A definition's lines include the `export` before it. */
export function exportOf(declaration: Node): { span: Node; exported: 'exported' | undefined } {
  const span = declaration.parent?.type === 'ambient_declaration' ? declaration.parent : declaration;
  const wrapper = span.parent?.type === 'export_statement' ? span.parent : undefined;
  return { span: wrapper ?? span, exported: wrapper && !wrapper.token('default') ? 'exported' : undefined };
}

export function exportIfDefault(declaration: Node, value: Expression, out: Recorder): void {
  if (declaration.parent?.type === 'export_statement' && declaration.parent.token('default'))
    out.export('default', value);
}

function importSpecifiers(list: Node | undefined, module: Expression, out: Recorder, exported?: 'only'): void {
  for (const specifier of list?.children ?? []) {
    const [name, alias] = [specifier.field('name'), specifier.field('alias')];
    out.skip(alias);
    out.import(specifier, out.member(module, name, keyOf(name)), { as: keyOf(alias ?? name), exported });
  }
}

/** A call that wraps a function, as in `onRequest(options, async () => {})`. */
const takesFunction = (node: Node | undefined): boolean =>
  node?.type === 'call_expression' && node.first?.type === 'identifier' && isFunction(node.field('arguments')?.last);

/** Handles `module.exports = …` and `exports.name = …`, and says whether the assignment was one. */
export function assignExport(node: Node, out: Recorder): boolean {
  const [left, right] = [node.field('left'), node.field('right')];
  if (left?.type !== 'member_expression' || !right || left.end - left.start > 100) return false;
  const name = left.text === 'module.exports' ? 'default' : /^(?:module\.)?exports\.([\w$]+)$/.exec(left.text)?.[1];
  if (!name) return false;
  let value = out.expression(right);
  if (isFunction(right)) {
    const nameNode = name === 'default' ? (right.field('name') ?? left) : left.field('property');
    value = out.define(node, nameNode, 'function', {
      name: nameNode === left ? name : nameNode?.text,
      value,
      unbound: !right.field('name'),
      traits: ['exported'],
    });
  } else if (name !== 'default' && takesFunction(right))
    value = out.define(node, left.field('property'), 'function', { value, unbound: true, traits: ['exported'] });
  out.export(name, value);
  if (name === 'default' && right.type === 'object') {
    for (const {
      label,
      operands: [property],
    } of value.operands)
      if (label && property) out.export(String(label), property);
  }
  return true;
}

export const moduleRules: Rules = {
  import_statement(node, out) {
    const required = node.child('import_require_clause');
    const module = moduleNamed(stringOf((required ?? node).field('source')) ?? '');
    const parts = (required ?? node.child('import_clause'))?.children ?? [];
    if (parts.length === 0) out.import(node, module);
    for (const part of parts) {
      const name = part.type === 'namespace_import' ? part.first : part.type === 'identifier' ? part : undefined;
      out.skip(name);
      if (name) out.import(part, name === part && !required ? memberOf(module, 'default') : module, { as: name.text });
      else if (part.type === 'named_imports') importSpecifiers(part, module, out);
    }
  },
  export_statement(node, out) {
    const source = stringOf(node.field('source'));
    const clause = node.child('export_clause');
    const value = node.field('value') ?? (node.text.startsWith('export =') ? node.first : undefined);
    if (source !== undefined && clause) importSpecifiers(clause, moduleNamed(source), out, 'only');
    else if (source !== undefined) {
      const name = node.child('namespace_export')?.first;
      out.skip(name);
      out.import(node, moduleNamed(source), { as: name?.text ?? '*', exported: 'only' });
    } else if (clause) {
      for (const specifier of clause.children) {
        const [name, alias] = [specifier.field('name'), specifier.field('alias')];
        out.skip(alias);
        out.import(specifier, out.name(name), { as: keyOf(alias ?? name), exported: 'only' });
      }
    } else if (isFunction(value) || (takesFunction(value) && !/^define/.test(value?.text ?? ''))) {
      const details = { name: 'default', value: out.expression(value), unbound: true, traits: ['exported' as const] };
      out.export('default', out.define(node, node.token('default'), 'function', details));
    } else if (value) out.export('default', out.expression(value));
  },
};
