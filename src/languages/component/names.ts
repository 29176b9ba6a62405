// How components are named after their files and tags.
import { capitalised } from '../../core/phrases.ts';

/** `my-button`, `my_button` and `myButton` all give `MyButton`. */
export function pascalCase(name: string): string {
  return name
    .split(/[^\p{L}\p{N}$]+/u)
    .map(capitalised)
    .join('');
}

export function camelCase(name: string): string {
  return pascalCase(name).replace(/^./, (first) => first.toLowerCase());
}

/** Removes the extensions from a file name: `Chart.client.vue` becomes `Chart`. */
export const stemOf = (fileName: string): string => fileName.replace(/(?:\.(?:client|server|global))*\.\w+$/, '');

/** An index file is named after its folder. */
export function componentName(path: string): string {
  const [file = '', folder] = path.split('/').reverse();
  const stem = stemOf(file);
  return pascalCase(/^index$/i.test(stem) && folder ? folder : stem) || 'Component';
}
