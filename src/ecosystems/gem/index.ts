// The gem ecosystem.
import type { Ecosystem } from '../ecosystem.ts';
import { gemfile } from './manifest.ts';

export const gem: Ecosystem = {
  name: 'gem',
  manifests: [gemfile],
};
