// Licences from the packages in the project's virtual environment.
import { posix } from 'node:path';
import { anyOf, type InstalledPackages, type Licensed, licenseTitled } from '../licenses.ts';
import { pythonName } from './manifest.ts';

export function licenses({ declared, read, list }: InstalledPackages): Licensed[] {
  const sites = ['.venv', 'venv'].flatMap((environment) => [
    `${environment}/Lib/site-packages`,
    ...list(`${environment}/lib`).map((python) => `${environment}/lib/${python}/site-packages`),
  ]);
  const folders = sites.flatMap((site) =>
    list(site)
      .filter((name) => name.endsWith('.dist-info'))
      .map((name) => posix.join(site, name)),
  );
  return folders.map((folder) => {
    const headers = read(`${folder}/METADATA`)?.split('\n\n', 1)[0]?.split('\n') ?? [];
    const values = (key: string): string[] =>
      headers.filter((line) => line.startsWith(`${key}: `)).map((line) => line.slice(key.length + 2).trim());
    const classified = values('Classifier')
      .filter((value) => value.startsWith('License ::'))
      .flatMap((value) => licenseTitled(value.split(' :: ').at(-1) ?? '') ?? []);
    const name = pythonName(values('Name')[0] ?? posix.basename(folder));
    const dev = declared.find((dependency) => dependency.name === name)?.dev ?? false;
    return {
      name,
      version: values('Version')[0],
      dev,
      license: values('License-Expression')[0] ?? anyOf(classified) ?? values('License')[0],
    };
  });
}
