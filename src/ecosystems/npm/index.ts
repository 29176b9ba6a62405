// The npm ecosystem.
import type { Ecosystem } from '../ecosystem.ts';
import { imports } from './imports.ts';
import { packageJson, pnpmWorkspace } from './manifest.ts';

export const npm: Ecosystem = {
  name: 'npm',
  manifests: [packageJson, pnpmWorkspace],
  imports,
};
