// The pypi ecosystem.
import type { Ecosystem } from '../ecosystem.ts';
import { imports } from './imports.ts';
import { MANIFESTS } from './manifest.ts';

export const pypi: Ecosystem = {
  name: 'pypi',
  manifests: MANIFESTS,
  imports,
};
