// The composer ecosystem.
import type { Ecosystem } from '../ecosystem.ts';
import { composerJson } from './manifest.ts';

export const composer: Ecosystem = {
  name: 'composer',
  manifests: [composerJson],
};
