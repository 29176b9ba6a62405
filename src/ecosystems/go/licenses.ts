// Licences of required modules, from vendored copies or Go's cache.
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { readText } from '../disk.ts';
import { type InstalledPackages, isPlain, type Licensed, licenseTitled } from '../licenses.ts';

export function licenses({ declared, read }: InstalledPackages): Licensed[] {
  const cache =
    process.env.GOMODCACHE || join(process.env.GOPATH?.split(delimiter)[0] || join(homedir(), 'go'), 'pkg', 'mod');
  return declared.map((module) => {
    const parts = `${module.name}@${module.version}`
      .replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`)
      .split('/');
    const isSafe = parts.every((part) => isPlain(part.replace(/^!/, '')));
    const texts = ['COPYING.LESSER', 'LICENSE', 'LICENSE.md', 'LICENSE.txt', 'COPYING'].map(
      (file) => read(`vendor/${module.name}/${file}`) ?? (isSafe ? readText(join(cache, ...parts, file)) : undefined),
    );
    return { ...module, license: licenseTitled(texts.find(Boolean) ?? '') };
  });
}
