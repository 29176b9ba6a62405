// Gradle. Its packages are Maven's.

import { offer } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { each } from '../program-rule.ts';
import { gradleBuild } from './manifest.ts';
import { gradleTest } from './test-report.ts';
import { tests } from './tests.ts';
import { typeChecker } from './type-checker.ts';

export const gradle: Ecosystem = {
  name: 'gradle',
  registry: 'maven',
  manifests: [gradleBuild],
  buildSettings: /^(?:settings\.gradle(?:\.kts)?|libs\.versions\.toml)$/,
  technologies: {
    tools: { Gradle: 'file:build.gradle* file:settings.gradle*' },
  },
  buildFile: {
    name: gradleBuild.file,
    offers({ inherits }) {
      const run = inherits('gradlew') ? './gradlew' : 'gradle';
      return {
        build: offer(`${run} build`),
        test: offer(`${run} test`, String.raw`(?:gradle|\./gradlew)(?: clean)? (?:test|check)`),
      };
    },
  },
  tests,
  typeChecker,
  testReports: [gradleTest],
  programs: each('gradle ./gradlew', { refused: /^(?:deploy|publish|release:|exec:)|:(?:deploy|publish|exec)/ }),
  selfRunning: ['*.gradle', '*.gradle.kts', 'gradlew*'],
  inheritedVariables: '(?:GRADLE_USER|ANDROID)_HOME',
};
