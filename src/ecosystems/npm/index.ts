// JavaScript and TypeScript: npm, pnpm, Yarn and Bun, with their bundlers and test runners.

import type { Ecosystem } from '../ecosystem.ts';
import { inJson } from '../versions.ts';
import { buildFile, LOCK_FILES } from './commands.ts';
import { entryPoints } from './entry-points.ts';
import { formatter } from './formatter.ts';
import { imports } from './imports.ts';
import { licenses } from './licenses.ts';
import { packageJson, pnpmWorkspace } from './manifest.ts';
import { programs, settableVariables } from './programs.ts';
import { technologies } from './technologies.ts';
import { jest, mocha, nodeTest, vitest } from './test-reports.ts';
import { tests } from './tests.ts';
import { typeChecker } from './type-checker.ts';

export const npm: Ecosystem = {
  name: 'npm',
  manifests: [packageJson, pnpmWorkspace],
  buildSettings: /^(?:tsconfig.*\.json|package-lock\.json|pnpm-lock\.yaml|(?:yarn|bun)\.lock)$/,
  rivalLockFiles: Object.keys(LOCK_FILES).filter((name) => name !== 'bun.lockb'),
  technologies,
  imports,
  buildFile,
  tests,
  typeChecker,
  testReports: [vitest, jest, mocha, nodeTest],
  programs,
  toolFolders: ['node_modules/.bin'],
  settableVariables,
  formatter,
  licenses,
  versionFiles: {
    'package.json': inJson(['version']),
    'package-lock.json': inJson(['version'], ['packages', '', 'version']),
  },
  entryPoints,
  selfRunning: ['{node_modules,.yarn}/**', '.pnpmfile.*', '*.config.{js,cjs,mjs,ts,cts,mts}', 'package.{json,yaml}'],
  inheritedVariables: '(?:NVM|FNM)_DIR (?:VOLTA|PNPM|COREPACK)_HOME BUN_INSTALL NPM_CONFIG_(?:REGISTRY|CACHE)',
};
