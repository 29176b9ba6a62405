// The nuget ecosystem.
import type { Ecosystem } from '../ecosystem.ts';
import { dotnetProject } from './manifest.ts';

export const nuget: Ecosystem = {
  name: 'nuget',
  manifests: [dotnetProject],
};
