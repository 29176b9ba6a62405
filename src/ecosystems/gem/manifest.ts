// Gemfile and gemspecs.
import { literalDependencies, type ManifestFormat } from '../manifest.ts';

export const gemfile: ManifestFormat = {
  file: /^Gemfile$|\.gemspec$/,
  read(source) {
    const gem = /(?:\bgem|_dependency)[ (]{1,3}["'](?<name>[\w.-]+)["'](?:, ?["'](?<version>[^"']+))?/;
    const blocks = source.split(/^(?=group\b|end\b)/m);
    const isDev = (block: string): boolean => /^group.*(?:development|test)/.test(block);
    return {
      dependencies: blocks.flatMap((block) =>
        literalDependencies(block, gem, isDev(block) ? /./ : /development|:test/),
      ),
    };
  },
};
