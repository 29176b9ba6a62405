// Java and the other languages of the JVM: Maven.

import { offer } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { each } from '../program-rule.ts';
import { licenses } from './licenses.ts';
import { pomXml } from './manifest.ts';
import { technologies } from './technologies.ts';
import { surefire } from './test-report.ts';
import { tests } from './tests.ts';
import { typeChecker } from './type-checker.ts';

export const maven: Ecosystem = {
  name: 'maven',
  manifests: [pomXml],
  technologies,
  buildFile: {
    name: pomXml.file,
    offers({ has, text }) {
      const mvn = has('mvnw') ? './mvnw' : 'mvn';
      const spelled = (goals: string): string => String.raw`(?:mvn|\./mvnw)(?: -[BqU])*(?: clean)? (?:${goals})`;
      const linter = ['spotless', 'checkstyle'].find((plugin) => text.includes(`${plugin}-`));
      return {
        build: offer(`${mvn} package`, spelled('package|install')),
        test: offer(`${mvn} test`, spelled('test|verify')),
        lint: !!linter && offer(`${mvn} ${linter}:check`),
      };
    },
  },
  tests,
  typeChecker,
  testReports: [surefire],
  programs: {
    ...each('mvn ./mvnw', { refused: /^(?:deploy|publish|release:|exec:)|:(?:deploy|publish|exec)/ }),
    javac: {},
  },
  settableVariables: /^SPRING_PROFILES_ACTIVE=/,
  licenses,
  licenseLimit: 'For Maven, Gradle and sbt, only direct dependencies are covered.',
  selfRunning: ['.mvn/**', 'mvnw*', 'pom.xml'],
  inheritedVariables: '(?:JAVA|MAVEN)_HOME',
};
