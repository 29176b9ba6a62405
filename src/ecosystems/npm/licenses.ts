// Licences from package-lock.json, or else from the installed packages.
import { anyOf, type InstalledPackages, type Licensed } from '../licenses.ts';
import { at, strings, table, text } from '../parse.ts';

function npmLicense(fields: unknown): string | undefined {
  const stated = [at(fields, 'license') ?? at(fields, 'licenses')].flat();
  return anyOf(strings.parse(stated.map((license) => at(license, 'type') ?? license)));
}

export function licenses({ declared, read, list }: InstalledPackages): Licensed[] {
  const locked = Object.entries(table.parse(at(JSON.parse(read('package-lock.json') ?? '{}'), 'packages')))
    .filter(([path, fields]) => path.includes('node_modules/') && !at(fields, 'link'))
    .map(([path, fields]) => ({
      name: path.slice(path.lastIndexOf('node_modules/') + 'node_modules/'.length),
      version: text.parse(at(fields, 'version')),
      dev: at(fields, 'dev') === true,
      license: npmLicense(fields) ?? npmLicense(JSON.parse(read(`${path}/package.json`) ?? '{}')),
    }));
  if (locked.length > 0) return locked;
  const installedIn = (modules: string): Licensed[] =>
    list(modules)
      .flatMap((name) =>
        name.startsWith('@') ? list(`${modules}/${name}`).map((inner) => `${name}/${inner}`) : [name],
      )
      .flatMap((name) => {
        const source = read(`${modules}/${name}/package.json`);
        if (!source) return [];
        const fields: unknown = JSON.parse(source);
        const dev = declared.find((dependency) => dependency.name === name)?.dev ?? false;
        const own = { name, version: text.parse(at(fields, 'version')), dev, license: npmLicense(fields) };
        return [
          own,
          ...(modules.split('node_modules').length < 6 ? installedIn(`${modules}/${name}/node_modules`) : []),
        ];
      });
  const stores = ['.pnpm', '.bun'].flatMap((store) =>
    list(`node_modules/${store}`).map((name) => `node_modules/${store}/${name}/node_modules`),
  );
  return ['node_modules', ...stores].flatMap(installedIn);
}
