// PHP: Composer, with PHPUnit and Pest.

import { offer, scriptOffers } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { uses, usesFamily } from '../manifest.ts';
import { namedScripts } from '../named-scripts.ts';
import { each } from '../program-rule.ts';
import { inJson } from '../versions.ts';
import { licenses } from './licenses.ts';
import { composerJson } from './manifest.ts';
import { phpunit } from './test-report.ts';
import { tests } from './tests.ts';

export const composer: Ecosystem = {
  name: 'composer',
  manifests: [composerJson],
  buildSettings: /^composer\.lock$/,
  technologies: {
    frameworks: {
      Laravel: 'laravel/framework',
      Symfony: 'symfony/framework-bundle',
      Doctrine: 'doctrine/orm',
    },
    tools: {
      Composer: 'file:composer.json',
      PHPUnit: 'phpunit/phpunit',
      PHPStan: 'phpstan/phpstan',
    },
  },
  buildFile: {
    name: composerJson.file,
    offers: ({ manifests: [manifest] }) => ({
      test: uses(manifest, 'pestphp/pest')
        ? offer('vendor/bin/pest')
        : usesFamily(manifest, 'phpunit/') && offer('vendor/bin/phpunit'),
      ...scriptOffers(manifest?.scripts, 'composer'),
    }),
  },
  tests,
  testReports: [phpunit],
  programs: {
    php: { interpreter: { inlineCode: /^(?:-[A-Za-z]*[rBRE]|--(?:run|process))/ } },
    composer: {
      subcommands: 'install update require remove show validate run run-script test',
      shell: true,
      withoutShell: 'install require',
      scripts: namedScripts(['composer.json'], composerJson.read, 'run run-script'),
    },
    ...each('phpunit pest phpstan', { local: true }),
  },
  toolFolders: ['vendor/bin'],
  settableVariables: /^XDEBUG_MODE=/,
  licenses,
  versionFiles: { 'composer.json': inJson(['version']) },
};
