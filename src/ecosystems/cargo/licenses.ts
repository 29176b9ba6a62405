// Licences of the crates in Cargo.lock, from vendored copies or Cargo's cache.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { namesIn, readText } from '../disk.ts';
import { type InstalledPackages, isSafeName, type Licensed } from '../licenses.ts';
import { at, listOf, parseToml, text } from '../parse.ts';

export function licenses({ declared, read }: InstalledPackages): Licensed[] {
  const sources = join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), 'registry', 'src');
  const registries = namesIn(sources);
  const found: Licensed[] = [];
  for (const fields of listOf(at(parseToml(read('Cargo.lock') ?? ''), 'package'))) {
    const [name, version] = [String(at(fields, 'name')), String(at(fields, 'version'))];
    if (!at(fields, 'source')) continue;
    const cached = isSafeName(name, version)
      ? registries.map((registry) => readText(join(sources, registry, `${name}-${version}`, 'Cargo.toml')))
      : [];
    const manifest = parseToml(read(`vendor/${name}/Cargo.toml`) ?? cached.find(Boolean) ?? '');
    const dev = declared.find((dependency) => dependency.name === name)?.dev ?? false;
    found.push({ name, version, dev, license: text.parse(at(manifest, 'package', 'license')) });
  }
  return found;
}
