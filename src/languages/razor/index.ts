// Razor: the views and pages of ASP.NET, and Blazor's components.
import { partitionPoint } from '../../core/binary-search.ts';
import { csharp } from '../csharp/index.ts';
import { type Expression, either, instance, UNKNOWN } from '../expression.ts';
import { blank } from '../forms.ts';
import type { HostFile, Range } from '../host.ts';
import type { Grammar, Language } from '../language.ts';
import type { Node } from '../node.ts';
import { foldersAbove, parentOf } from '../paths.ts';
import type { Recorder } from '../recorder.ts';
import { defineTemplate, folderAndFile } from '../template/definitions.ts';
import { firstFound, inAnyFolder, inFolder } from '../template/lookup.ts';
import { helperValue, type RenderOptions, useTemplate } from '../template/uses.ts';
import { type NamedRange, type Parts, scanRazor } from './scan.ts';

const grammar = csharp.grammar as Grammar;
const templateCsharp: Language = {
  ...csharp,
  grammar: {
    ...grammar,
    // Top-level statements make a C# file an entry point, but not a view.
    rules: {
      ...grammar.rules,
      global_statement() {},
      typeof_expression(node, out) {
        const type = node.field('type');
        if (type) useComponent(type, out, { isGuess: true, isImplied: true });
      },
    },
    expressions: {
      ...grammar.expressions,
      // The wrapper class around `@code` members has a name that is not in the file, so that name is skipped.
      identifier: (node, out) => (node.start < node.end && grammar.expressions.identifier?.(node, out)) || UNKNOWN,
    },
  },
};

const contains = (outer: Range, inner: Range): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** The innermost node that holds the range. Its variables are those in scope there. */
function innermost(node: Node, range: Range): Node {
  const child = node.children[partitionPoint(node.children, ({ start }) => start <= range.start) - 1];
  return child && contains(child, range) ? innermost(child, range) : node;
}

/** Returns a function that resolves the type which a directive names. It may be called once the rules run. */
async function readType(
  file: HostFile,
  parent: Node,
  range: Range,
  isPage: boolean,
): Promise<(out: Recorder) => Expression> {
  const name = file.text.slice(range.start, range.end);
  if (/^\w+$/.test(name)) {
    const node = file.add(parent, range);
    // A page shares a namespace with the class beside it, though neither file says so.
    return (out) => {
      const found = [out.lookUp(node), helperValue('class', name)];
      return instance(out.use(node, either(...(isPage ? found.reverse() : found))));
    };
  }
  const root = await file.embed(parent, templateCsharp, range, { wrap: ['return typeof(', ');'] });
  return (out) => out.expression(root?.first?.first?.first?.field('type'));
}

/** Returns the scope that holds the model, the injected services and the members of the code-behind class. */
async function readDirectives(file: HostFile, template: Node, directives: readonly NamedRange[]): Promise<Node> {
  const isPage = directives.some(({ name }) => name === 'page');
  const types = new Map<string, (out: Recorder) => Expression>();
  const using = /_(?:View)?Imports\.\w+$/.test(file.name) ? 'global using ' : 'using ';
  for (const directive of directives) {
    const { name } = directive;
    if (name === 'using') await file.embed(template, templateCsharp, directive, { wrap: [using, ';'] });
    else if (name === 'inject') await file.embed(template, templateCsharp, directive, { wrap: ['', ';'] });
    else if (/^(?:model|inherits|implements)$/.test(name))
      types.set(name, await readType(file, template, directive, isPage));
    else if (name === 'layout') file.add(template, directive, (node, out) => useComponent(node, out));
  }
  const component = /(\w+)\.razor$/.exec(file.name)?.[1];
  return file.add(template, file.root, (node, out) => {
    const [model, base] = ['model', 'inherits', 'implements'].map((name) => types.get(name)?.(out));
    if (!component) out.bind(node, model ?? UNKNOWN, { text: 'Model', in: node, declared: true });
    if (component || base)
      out.implicit(node, either(instance(component ? helperValue('class', component) : UNKNOWN), base ?? UNKNOWN));
  });
}

const useComponent = (name: Node, out: Recorder, how?: RenderOptions): Expression =>
  useTemplate(name, `${name.text.replace(/.*\./, '')}.razor`, out, how);

function readTag(file: HostFile, parent: Node, tag: NamedRange): void {
  const text = file.text.slice(tag.start, tag.end);
  if (/^[A-Z]/.test(tag.name) && file.name.endsWith('.razor'))
    file.add(parent, { start: tag.start, end: tag.start + tag.name.length }, useComponent);
  const attributes =
    tag.name === 'partial' ? /(?<=\s)(name)="([^"@]+)"/dg : /(?<=\s)(asp-(?:validation-)?for)="([\w.]+)"/dg;
  for (const { 1: attribute, indices } of text.matchAll(attributes)) {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    file.add(parent, { start: tag.start + start, end: tag.start + end }, (node, out) => {
      if (attribute === 'name') useTemplate(node, node.text, out);
      else node.matches(/\w+/g).reduce((holder, name) => out.member(holder, name), out.name(node, 'Model'));
    });
  }
}

/** Returns the trees of the `@code` blocks, followed by the tree of the statements. */
async function readCode(file: HostFile, scope: Node, { program, members }: Parts): Promise<Node[]> {
  const trees: (Node | undefined)[] = [];
  let statements = program;
  for (const range of members) {
    const body = program.slice(range.start, range.end);
    trees.push(await file.embed(scope, templateCsharp, range, { code: body, wrap: ['class C {', '\n}'] }));
    statements = statements.slice(0, range.start) + blank(body) + statements.slice(range.end);
  }
  trees.push(await file.embed(scope, templateCsharp, file.root, { code: statements }));
  return trees.flatMap((tree) => tree ?? []);
}

async function read(file: HostFile): Promise<void> {
  const parts = scanRazor(file);
  const scope = await readDirectives(file, defineTemplate(file), parts.directives);
  const trees = await readCode(file, scope, parts);
  const sections = parts.sections.map((section) =>
    file.add(scope, section, (node, out) => out.define(node, node, 'section', { name: section.name })),
  );
  const parentFor = (range: Range): Node => {
    const tree = trees.find((one) => contains(one, range));
    const inner = tree && innermost(tree, range);
    return (inner !== tree && inner) || (sections.find((section) => contains(section, range)) ?? scope);
  };
  // All parents are found first, because `innermost` needs sorted children and adding a node breaks their order.
  for (const [expression, parent] of parts.expressions.map((one) => [one, parentFor(one)] as const)) {
    const root = await file.embed(parent, templateCsharp, expression, { wrap: ['return ', '\n;'] });
    const handler = expression.name.startsWith('@on') ? root?.first?.first?.first : undefined;
    if (handler?.type === 'identifier') file.add(parent, expression, (_, out) => out.call(out.expression(handler)));
  }
  for (const tag of parts.tags) readTag(file, scope, tag);
}

/**
 * A controller names a view as `Orders/Show`. A view names only `_Row`, which is looked up in its own folder and those
 * above it.
 */
function findTemplates(name: string, from: string, paths: readonly string[]): string[] {
  if (name.endsWith('.razor')) return inAnyFolder(name, paths);
  const views = paths.filter((path) => path.endsWith('.cshtml'));
  if (name.startsWith('.')) return inFolder(parentOf(from), name, views);
  if (/^[~/]/.test(name)) return inAnyFolder(name.replace(/^~?\//, ''), views);
  const near = from.endsWith('.cshtml') ? foldersAbove(from).map((folder) => inFolder(folder, name, views)) : [];
  const own = name.includes('/') ? inAnyFolder(name.startsWith('Components/') ? name : `Views/${name}`, views) : [];
  const shared = inAnyFolder(`Shared/${from.endsWith('.cshtml') ? name : name.replace(/^\w+\//, '')}`, views);
  // The layout that `_ViewStart` names is looked up from the folder of each view below it.
  const below = from.endsWith('_ViewStart.cshtml')
    ? inAnyFolder(name, views).filter((path) => path.startsWith(`${parentOf(from)}/`))
    : [];
  return [...new Set([...firstFound(...near, own, shared), ...below])];
}

export const razor: Language = {
  name: 'Razor',
  files: ['.cshtml', '.razor'],
  role: 'template',
  host: { read, nameOf: folderAndFile, embeds: csharp },
  linking: csharp.linking,
  findTemplates,
};
