// Reads the classes that `@Component`, `@Directive` and `@Pipe` decorate, and the metadata in those decorators.

import { propertyNamed } from '../component/script.ts';
import { type Expression, guess, instance, memberOf, moduleNamed } from '../expression.ts';
import type { HostFile } from '../host.ts';
import { keyOf, stringOf } from '../javascript/expressions.ts';
import { inside } from '../markup/scan.ts';
import type { Node } from '../node.ts';
import { fileNameOf } from '../paths.ts';
import type { Recorder } from '../recorder.ts';
import { typescript } from '../typescript/index.ts';
import { Expressions } from './expressions.ts';
import { ownerName, pipeName, selectorName, transformName } from './names.ts';
import { readTemplate } from './template.ts';

const LIFECYCLE = /^(?:On(?:Init|Destroy|Changes)|DoCheck|After(?:View|Content)(?:Init|Checked))$/;

interface Decorated {
  declaration: Node;
  decorator: string;
  metadata: Node;
}

/** Finds decorated classes at any depth, since a test declares its components inside a function. */
function decoratedBelow(node: Node): Decorated[] {
  if (node.type !== 'decorator') return node.children.flatMap(decoratedBelow);
  const declaration = node.parent?.field('declaration') ?? node.parent;
  const decorator = node.first?.field('function')?.text ?? '';
  const metadata = node.first?.field('arguments')?.child('object');
  return declaration && metadata && /^(?:Component|Directive|Pipe)$/.test(decorator)
    ? [{ declaration, decorator, metadata }]
    : [];
}

/**
 * Only a selector's element and attributes are matched, so a selector with further conditions gives a `likely` edge.
 */
function exportSelectors(selectors: string, type: Expression, out: Recorder): void {
  for (const selector of selectors.split(',').map((one) => one.trim())) {
    const [matched, element = '', attribute = ''] =
      /^([\w-]+)?(?:\[[\w-]+\])*?(\[[\w-]+\])?(?=$|:not)/.exec(selector) ?? [];
    const name = element + attribute;
    if (matched) out.export(selectorName(name), name === selector ? type : guess([type]));
  }
}

function exportMetadata({ declaration, decorator, metadata }: Decorated, out: Recorder): void {
  const name = declaration.field('name');
  if (!name) return;
  const type = out.lookUp(name);
  exportSelectors(stringOf(propertyNamed(metadata, 'selector')) ?? '', type, out);
  const pipe = decorator === 'Pipe' && stringOf(propertyNamed(metadata, 'name'));
  if (pipe) {
    out.export(pipeName(pipe), type);
    out.export(transformName(pipe), memberOf(instance(type), 'transform'));
  }
  const template = propertyNamed(metadata, 'templateUrl');
  const templatePath = stringOf(template);
  if (templatePath) out.export(ownerName(fileNameOf(templatePath)), instance(type));
  const styles = propertyNamed(metadata, 'styleUrls')?.children ?? [];
  for (const url of [template, propertyNamed(metadata, 'styleUrl'), ...styles]) {
    const path = stringOf(url);
    if (url && path) out.import(url, moduleNamed(path.startsWith('.') ? path : `./${path}`));
  }
}

/**
 * A class that implements a library's interface may override anything, so none of its methods could be reported as
 * dead. The lifecycle interfaces declare only `ng` methods, so they are removed from the class.
 */
function dropLifecycleInterfaces(declaration: Node): void {
  const clause = declaration.child('class_heritage')?.child('implements_clause');
  if (clause) clause.children = clause.children.filter(({ text }) => !LIFECYCLE.test(text));
}

export async function readClasses(file: HostFile): Promise<void> {
  const script = await file.embed(file.root, typescript, file.root);
  for (const decorated of script ? decoratedBelow(script) : []) {
    const { declaration, metadata } = decorated;
    dropLifecycleInterfaces(declaration);
    const scope = file.add(declaration, metadata, (node, out) => {
      exportMetadata(decorated, out);
      out.implicit(node, out.self(node));
    });
    const template = propertyNamed(metadata, 'template');
    if (template && stringOf(template) !== undefined) await readTemplate(file, scope, inside(template));
    else if (template) file.unread(template.start, 'a template that is built from parts is not read');
    for (const binding of propertyNamed(metadata, 'host')?.children ?? []) {
      const value = binding.field('value');
      if (value && stringOf(value))
        await new Expressions(file).readBinding(scope, keyOf(binding.field('key')), inside(value));
    }
  }
}
