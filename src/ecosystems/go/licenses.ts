// Licences of required modules, from vendored copies or Go's cache.
import { join } from 'node:path';
import { readText } from '../disk.ts';
import { type InstalledPackages, type Licensed, licenseTitled } from '../licenses.ts';
import { cachedModule } from './installed.ts';

export function licenses({ declared, read }: InstalledPackages): Licensed[] {
  return declared.map((module) => {
    const cached = cachedModule(module.name, module.version);
    const texts = ['COPYING.LESSER', 'LICENSE', 'LICENSE.md', 'LICENSE.txt', 'COPYING'].map(
      (file) => read(`vendor/${module.name}/${file}`) ?? (cached && readText(join(cached, file))),
    );
    return { ...module, license: licenseTitled(texts.find(Boolean) ?? '') };
  });
}
