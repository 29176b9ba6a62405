// The go ecosystem.
import type { Ecosystem } from '../ecosystem.ts';
import { imports } from './imports.ts';
import { goMod, goWork } from './manifest.ts';

export const go: Ecosystem = {
  name: 'go',
  manifests: [goMod, goWork],
  imports,
};
