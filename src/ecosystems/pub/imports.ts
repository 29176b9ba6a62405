// The file that a `package:` import names, where the package is one of the project's own.
import { joinPath, parentOf } from '../../languages/paths.ts';
import type { ImportRules } from '../ecosystem.ts';
import { pubspec } from './manifest.ts';

const PACKAGE_IMPORT = /^package:(\w+)\/(.*)/;

export const imports: ImportRules = {
  family: 'dart',
  async locator(files) {
    const manifests = [...(await files.parseAll(files.named(pubspec.file), pubspec.read))];
    return (specifier, from) => {
      const [, wanted, rest = ''] = PACKAGE_IMPORT.exec(specifier) ?? [];
      const folders = manifests.filter(([, { name }]) => wanted && name === wanted).map(([path]) => parentOf(path));
      // Example packages often share a name, so a file's own package is preferred.
      const own = folders.filter((folder) => from.startsWith(`${folder}/`));
      return [...own, ...folders].map((folder) => joinPath(folder, 'lib', rest));
    };
  },
  isRelative: (specifier) => !specifier.includes(':'),
  packageOf: (specifier) => PACKAGE_IMPORT.exec(specifier)?.[1],
  provides: (declared, wanted) => declared === wanted,
};
