// The gradle ecosystem.
import type { Ecosystem } from '../ecosystem.ts';
import { gradleBuild } from './manifest.ts';

export const gradle: Ecosystem = {
  name: 'gradle',
  registry: 'maven',
  manifests: [gradleBuild],
};
