// Ruby: Bundler, with RSpec, Minitest and the commands of Rails.

import { offer } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { usesFamily } from '../manifest.ts';
import { each } from '../program-rule.ts';
import { gemfile } from './manifest.ts';
import { technologies } from './technologies.ts';
import { minitest, rspec } from './test-reports.ts';
import { tests } from './tests.ts';

export const gem: Ecosystem = {
  name: 'gem',
  manifests: [gemfile],
  buildSettings: /^Gemfile\.lock$/,
  technologies,
  buildFile: {
    name: /^Gemfile$/,
    offers({ has, manifests }) {
      const hasGem = (name: string): boolean => manifests.some((manifest) => usesFamily(manifest, name));
      const test = has('bin/rails') ? 'bin/rails test' : has('Rakefile') && 'bundle exec rake test';
      const command = hasGem('rspec') ? 'bundle exec rspec' : test;
      return {
        test: !!command && offer(command, '(?:bundle exec |bin/)(?:rspec|rake(?: test| spec)?|rails test)'),
        lint: hasGem('rubocop') && offer('bundle exec rubocop'),
      };
    },
  },
  tests,
  testReports: [rspec, minitest],
  programs: {
    ruby: { interpreter: { inlineCode: /^-[A-Za-z]*?(?<![IrCE].*)e/ } },
    bundle: { subcommands: 'install update add list check outdated', launches: 'exec' },
    ...each('rspec rubocop bin/rspec bin/rubocop'),
    ...each('rake bin/rake', { refused: /^(?:-[A-Za-z]*[eEp]|--ex)/, shell: true }),
    ...each('rails bin/rails', {
      subcommands:
        'test test:* routes about stats notes generate g zeitwerk:check assets:precompile db:migrate db:migrate:status db:rollback db:prepare db:test:prepare',
      // Rails hands some subcommands to Rake, whose options can run code.
      refused: /^(?:-[A-Za-z]*[eEp]|--ex)/,
    }),
  },
  settableVariables: /^(?:RAILS|RACK)_ENV=/,
  inheritedVariables: 'GEM_(?:HOME|PATH) BUNDLE_(?:PATH|APP_CONFIG) RBENV_(?:ROOT|VERSION)',
};
