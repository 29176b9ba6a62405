// The deno ecosystem.
import type { Ecosystem } from '../ecosystem.ts';
import { denoJson } from './manifest.ts';

export const deno: Ecosystem = {
  name: 'deno',
  registry: 'npm',
  manifests: [denoJson],
};
