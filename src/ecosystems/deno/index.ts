// Deno. Its packages are npm's, and the npm ecosystem resolves its imports.

import { offer, scriptOffers } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { namedScripts } from '../named-scripts.ts';
import { declaredCommand, pathsOf, type RunnerSyntax } from '../test-suite.ts';
import { inJson } from '../versions.ts';
import { denoJson } from './manifest.ts';

const DENO_TEST: RunnerSyntax = {
  start: /(?:^| )deno test$/,
  valueOptions: /^(?:-c|--(?:config|filter|import-map))$/,
  unwanted: /^--(?:watch|coverage|filter)/,
};

export const deno: Ecosystem = {
  name: 'deno',
  registry: 'npm',
  manifests: [denoJson],
  buildSettings: /^deno\.lock$/,
  technologies: {
    tools: { Deno: 'file:deno.json*' },
  },
  buildFile: {
    name: denoJson.file,
    offers: ({ manifests: [manifest] }) => ({
      test: offer('deno test'),
      lint: offer('deno lint'),
      ...scriptOffers(manifest?.scripts, 'deno task'),
    }),
  },
  tests: {
    files: /\.[cm]?[jt]sx?$/,
    async suiteOf({ path, text, files, statedIn }) {
      if (!/\bDeno\.test\b|["'](?:jsr:)?@std\/testing/.test(text)) return undefined;
      const cwd = files.folderWith(path, denoJson.file) ?? '';
      // The project's own task gives the permissions that its tests need.
      const starts = [...declaredCommand(await statedIn(cwd), DENO_TEST), ['deno', 'test']];
      return { runner: 'deno', cwd, commands: (tests) => starts.map((start) => [...start, ...pathsOf(tests)]) };
    },
  },
  programs: {
    deno: {
      subcommands: 'test check lint fmt task run bench info install',
      refused: /^(?:data:|--eval)/,
      shell: true,
      withoutShell: 'install',
      scripts: namedScripts(['deno.json', 'deno.jsonc'], denoJson.read, 'task'),
    },
  },
  versionFiles: { 'deno.json': inJson(['version']) },
  inheritedVariables: 'DENO_DIR',
};
