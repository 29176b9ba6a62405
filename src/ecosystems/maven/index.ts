// The maven ecosystem.
import type { Ecosystem } from '../ecosystem.ts';
import { pomXml } from './manifest.ts';

export const maven: Ecosystem = {
  name: 'maven',
  manifests: [pomXml],
};
