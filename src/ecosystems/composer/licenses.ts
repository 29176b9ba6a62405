// Licences from composer.lock.
import { anyOf, type InstalledPackages, type Licensed } from '../licenses.ts';
import { at, listOf, strings, text } from '../parse.ts';

export function licenses({ read }: InstalledPackages): Licensed[] {
  const lock: unknown = JSON.parse(read('composer.lock') ?? '{}');
  return ['packages', 'packages-dev'].flatMap((key) =>
    listOf(at(lock, key)).map((fields) => ({
      name: String(at(fields, 'name')),
      version: text.parse(at(fields, 'version')),
      dev: key !== 'packages',
      license: anyOf(strings.parse(at(fields, 'license'))),
    })),
  );
}
