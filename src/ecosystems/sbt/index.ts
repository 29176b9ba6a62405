// The sbt ecosystem.
import type { Ecosystem } from '../ecosystem.ts';
import { sbtBuild } from './manifest.ts';

export const sbt: Ecosystem = {
  name: 'sbt',
  registry: 'maven',
  manifests: [sbtBuild],
};
