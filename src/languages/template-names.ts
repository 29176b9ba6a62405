// The global names by which templates and code find each other.
import { globalName } from './expression.ts';

/**
 * What code can register for templates. A `value` is a function that needs no arguments, `class` the class behind a page,
 * and `define` a named part of a template.
 */
export type HelperKind = 'function' | 'value' | 'filter' | 'test' | 'tag' | 'class' | 'define';

export const helperName = (kind: HelperKind, name: string): string => globalName(`${kind}:${name}`);

/** How a template spells the helper that has this global name. Any other name is given back as it is. */
export const writtenName = (name: string): string => /^<[a-z]+:(.+)>$/.exec(name)?.[1] ?? name;

/** Stands for objects or modules all of whose members are helpers. */
export const HELPER_OBJECTS = globalName('helper objects');

/**
 * A reference is a template's name as code gives it, with `/` between folders. It may end in `*`, where the rest of the
 * file's name is computed.
 */
export const templateName = (reference: string): string => globalName(`template ${reference}`);

export const templateReferenceIn = (name: string): string | undefined =>
  name.startsWith('<template ') ? name.slice('<template '.length, -1) : undefined;

/**
 * What a reference has in common with every path that it may mean: the file's name without its endings, or the folder's
 * name if the file's is computed. Templates and their uses are indexed under it.
 */
export function templateKey(reference: string): string {
  const [file = '', folder = ''] = reference.toLowerCase().replaceAll('-', '_').split('/').reverse();
  return templateName(file.endsWith('*') ? `${folder}/` : file.replace(/(?<=.)[.+].*/, ''));
}
