// Scala: sbt. Its packages are Maven's.

import { fixedCommands } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { sbtBuild } from './manifest.ts';

export const sbt: Ecosystem = {
  name: 'sbt',
  registry: 'maven',
  manifests: [sbtBuild],
  technologies: {
    tools: { sbt: 'file:build.sbt' },
  },
  buildFile: fixedCommands(sbtBuild.file, 'sbt compile', 'sbt test'),
};
