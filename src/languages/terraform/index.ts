// Terraform. A folder is a module, and each block is visible in it under its address, such as `var.region`.
import type { Kind } from '../../core/definitions.ts';
import { type Expression, either, globalName, memberOf, moduleNamed, UNKNOWN } from '../expression.ts';
import type { Language, Layout, Resolver } from '../language.ts';
import type { Node } from '../node.ts';
import { joinPath, parentOf } from '../paths.ts';
import type { Details, ExpressionRules, Recorder, Rules } from '../recorder.ts';

const OWN_MODULE = moduleNamed('.');
/** These keys are Terraform's own, not arguments of the module that is called. */
const META_ARGUMENTS = /^(?:source|version|count|for_each|providers|depends_on)$/;

const labelsOf = (block: Node): Node[] =>
  block.all('string_lit').flatMap((label) => label.child('template_literal') ?? []);
const attributesOf = (block: Node): Node[] => block.child('body')?.all('attribute') ?? [];

function define(
  node: Node,
  name: Node | undefined,
  prefix: string,
  kind: Kind,
  out: Recorder,
  details: Details = {},
): void {
  // Terraform itself acts on every block, whether or not another names it.
  const traits = ['exported', prefix !== 'var' && prefix !== 'local' && 'usedImplicitly'] as const;
  const defined = out.define(node, name, kind, { ownerName: prefix, unbound: true, traits, ...details });
  // A caller names an output without a prefix, as in `module.network.id`.
  out.export(prefix === 'output' ? (name?.text ?? '') : globalName(`${prefix}.${name?.text}`), defined);
}

function moduleCall(block: Node, out: Recorder): void {
  const source = attributesOf(block).find(({ first }) => first?.text === 'source');
  const called = moduleNamed(source?.last?.text.slice(1, -1) ?? '');
  define(block, labelsOf(block)[0], 'module', 'variable', out, { value: called });
  if (source) out.import(source, called);
  for (const { first: name } of attributesOf(block))
    if (name && !META_ARGUMENTS.test(name.text))
      out.use(name, either(memberOf(called, globalName(`var.${name.text}`))));
}

const rules: Rules = {
  block(node, out) {
    if (node.parent?.parent?.type !== 'config_file') return;
    const [type = '', [first, second]] = [node.first?.text, labelsOf(node)];
    if (type === 'resource') define(node, second, first?.text ?? '', 'struct', out);
    else if (type === 'data' || type === 'ephemeral') define(node, second, `${type}.${first?.text}`, 'struct', out);
    else if (type === 'variable') define(node, first, 'var', 'variable', out);
    else if (type === 'output') define(node, first, 'output', 'variable', out);
    else if (type === 'module') moduleCall(node, out);
    else if (type === 'locals') for (const one of attributesOf(node)) define(one, one.first, 'local', 'constant', out);
    else out.define(node, node.first, 'section', { name: [type, first?.text].filter(Boolean).join(' ') });
  },
};

/** The grammar gives `module.network.id` as a variable and the attributes that follow it, side by side. */
function address(node: Node, out: Recorder): Expression {
  const siblings = node.parent?.children ?? [];
  const names: Node[] = [];
  for (let index = siblings.indexOf(node) + 1; /^(?:get_attr|index)$/.test(siblings[index]?.type ?? ''); index++)
    names.push(...(siblings[index]?.all('identifier') ?? []));
  const length = /^(?:data|ephemeral)$/.test(node.text) ? 2 : 1;
  const name = names[length - 1];
  if (!name || !/^(?:var|local|module|data|ephemeral)$|_/.test(node.text)) return UNKNOWN;
  const whole = [node, ...names.slice(0, length)].map(({ text }) => text).join('.');
  const used = out.use(name, either(memberOf(OWN_MODULE, globalName(whole))));
  return node.text === 'module' ? out.member(used, names[1]) : used;
}

const expressions: ExpressionRules = { variable_expr: address };

function resolver(layout: Layout): Resolver {
  return (specifier, from) => {
    const files = specifier.startsWith('.') ? layout.filesIn(joinPath(parentOf(from), specifier)) : [];
    const own = files.filter((path) => path.endsWith('.tf') || path.endsWith('.tofu'));
    return own.length > 0 ? { files: own } : undefined;
  };
}

export const terraform: Language = {
  name: 'Terraform',
  files: ['.tf', '.tofu'],
  role: 'code',
  grammar: { name: 'hcl', rules, expressions },
  linking: { family: 'terraform', visibility: 'exports', resolver },
};
