// The cargo ecosystem.
import type { Ecosystem } from '../ecosystem.ts';
import { imports } from './imports.ts';
import { cargoToml } from './manifest.ts';

export const cargo: Ecosystem = {
  name: 'cargo',
  manifests: [cargoToml],
  imports,
};
