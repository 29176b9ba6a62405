// Finds the source of a Go package from outside the project, in Go's installation or in the module cache.
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { Module } from '../../languages/language.ts';
import { namesIn, parseFile, type Surroundings } from '../disk.ts';
import { isSafeName } from '../licenses.ts';
import { goMod } from './manifest.ts';

/** The folder that holds that version of a module, if it was downloaded. */
export function cachedModule(name: string, version: string | undefined): string | undefined {
  const cache =
    process.env.GOMODCACHE || join(process.env.GOPATH?.split(delimiter)[0] || join(homedir(), 'go'), 'pkg', 'mod');
  const parts = `${name}@${version}`.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`).split('/');
  return parts.every((part) => isSafeName(part.replace(/^!/, ''))) ? join(cache, ...parts) : undefined;
}

function folderOfPackage(specifier: string, { find, onPath }: Surroundings): string | undefined {
  if (!/^[^/]+\./.test(specifier)) {
    const program = onPath('go');
    const root = process.env.GOROOT || (program && join(realpathSync(program), '../..'));
    return root && join(root, 'src', specifier);
  }
  const [manifest] = find('go.mod');
  const [module] = ((manifest && parseFile(manifest, goMod.read)?.dependencies) || [])
    .filter(({ name }) => `${specifier}/`.startsWith(`${name}/`))
    .sort((a, b) => b.name.length - a.name.length);
  const cached = module && cachedModule(module.name, module.version);
  return cached && join(cached, specifier.slice(module.name.length));
}

export function installed(specifier: string, around: Surroundings): Module | undefined {
  const folder = specifier.split('/').every((part) => isSafeName(part))
    ? folderOfPackage(specifier, around)
    : undefined;
  const names = folder ? namesIn(folder).filter((name) => /(?<!_test)\.go$/.test(name)) : [];
  return folder && names.length > 0 ? { files: names.map((name) => join(folder, name)) } : undefined;
}
