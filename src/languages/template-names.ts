// The global names by which templates and code find each other.
import { globalName } from './expression.ts';

/**
 * The kinds of helper that code can register for templates. A `value` is a function that needs no arguments, a `class`
 * is the code-behind class of a page, and a `define` is a named part of a template.
 */
export type HelperKind = 'function' | 'value' | 'filter' | 'test' | 'tag' | 'class' | 'define';

export const helperName = (kind: HelperKind, name: string): string => globalName(`${kind}:${name}`);

/** The name by which a template refers to the helper with this global name. Other names are returned unchanged. */
export const writtenName = (name: string): string => /^<[a-z]+:(.+)>$/.exec(name)?.[1] ?? name;

/** The global name for objects or modules whose members are all helpers. */
export const HELPER_OBJECTS = globalName('helper objects');

/**
 * A reference is a template's name as code writes it, with `/` between folders. It ends in `*` if the rest of the file
 * name is computed.
 */
export const templateName = (reference: string): string => globalName(`template ${reference}`);

export const templateReferenceIn = (name: string): string | undefined =>
  name.startsWith('<template ') ? name.slice('<template '.length, -1) : undefined;

/**
 * The key under which templates and their uses are indexed. A reference shares it with every path that it may mean: it
 * is the file name without extensions, or the folder name if the file name is computed.
 */
export function templateKey(reference: string): string {
  const [file = '', folder = ''] = reference.toLowerCase().replaceAll('-', '_').split('/').reverse();
  return templateName(file.endsWith('*') ? `${folder}/` : file.replace(/(?<=.)[.+].*/, ''));
}
