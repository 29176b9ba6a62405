// What must hold for the bundle to run where only the declared dependencies are installed.
import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { expect, it } from 'vitest';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

it('imports no package that an install lacks, and declares none that it does not import', () => {
  const code = readdirSync('dist/js')
    .map((name) => readFileSync(`dist/js/${name}`, 'utf8'))
    .join('\n');
  const imports = code.matchAll(
    /\bimport(?:[\w$ ,{}*]+from)?"([^."][^"]*)";|(?:await import|=require)\(["`]([^."`$][^"`]*)["`]\)/g,
  );
  const packages = [...imports]
    .map((match) => match[1] ?? match[2])
    .filter((name) => !isBuiltin(name) && !name.startsWith('node:'));
  const names = new Set(packages.map((name) => /^(?:@[^/]+\/)?[^/]+/.exec(name)[0]));
  expect([...names].filter((name) => !manifest.optionalDependencies?.[name]).sort()).toEqual(
    Object.keys(manifest.dependencies).sort(),
  );
});

it('carries the licences of what it bundles', () => {
  const notices = readFileSync('dist/THIRD-PARTY-NOTICES.txt', 'utf8');
  for (const name of ['zod', 'commander', 'web-tree-sitter'])
    expect(notices).toContain(`${name} ${manifest.devDependencies[name]}`);
});
