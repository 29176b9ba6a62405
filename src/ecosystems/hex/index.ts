// The hex ecosystem.
import type { Ecosystem } from '../ecosystem.ts';
import { mixExs } from './manifest.ts';

export const hex: Ecosystem = {
  name: 'hex',
  manifests: [mixExs],
};
