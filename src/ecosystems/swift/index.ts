// The swift ecosystem.
import type { Ecosystem } from '../ecosystem.ts';
import { swiftPackage } from './manifest.ts';

export const swift: Ecosystem = {
  name: 'swift',
  manifests: [swiftPackage],
};
