// Manifests that are programs. They are never run, so only what a line states literally is found.
import type { Dependency, Format } from './manifest.ts';

/** `pattern` has the groups `name` and, optionally, `version`. */
function stated(source: string, pattern: RegExp, dev?: RegExp): Dependency[] {
  return source.split('\n').flatMap((line) => {
    const { name, version } =
      (line.length < 500 && !/^\s*(?:#|\/\/|\/?\*)/.test(line) && pattern.exec(line)?.groups) || {};
    return name ? [{ name, version, dev: dev?.test(line) ?? false }] : [];
  });
}

export const gradleBuild: Format = {
  file: /^build\.gradle(?:\.kts)?$/,
  ecosystem: 'maven',
  read: (source) => ({
    dependencies: stated(source, /["'](?<name>[\w.-]+:[\w.-]+)(?::(?<version>[^"':]+))?["']/, /^\s*(?:androidT|t)est/),
    tools: stated(source, /\b(?:id|plugin:)[ (]{1,3}["'](?<name>[\w.-]+)/).map(({ name }) => name),
  }),
};

export const sbtBuild: Format = {
  file: /^build\.sbt$/,
  ecosystem: 'maven',
  read: (source) => ({
    dependencies: stated(
      source.replace(/" ?%{1,3} ?"/g, ':'),
      /"(?<name>[\w.-]+:[\w.-]+)(?::(?<version>[^":]+))?/,
      /test"|% Test/,
    ),
  }),
};

export const gemfile: Format = {
  file: /^Gemfile$|\.gemspec$/,
  ecosystem: 'gem',
  read(source) {
    const gem = /(?:\bgem|_dependency)[ (]{1,3}["'](?<name>[\w.-]+)["'](?:, ?["'](?<version>[^"']+))?/;
    const blocks = source.split(/^(?=group\b|end\b)/m);
    const isDev = (block: string): boolean => /^group.*(?:development|test)/.test(block);
    return { dependencies: blocks.flatMap((block) => stated(block, gem, isDev(block) ? /./ : /development|:test/)) };
  },
};

export const mixExs: Format = {
  file: /^mix\.exs$/,
  ecosystem: 'hex',
  read: (source) => ({
    name: /\bapp: :(\w+)/.exec(source)?.[1],
    dependencies: stated(source, /\{:(?<name>\w+), (?:"(?<version>[^"]+)"|git)/, /only:/),
  }),
};

export const swiftPackage: Format = {
  file: /^Package\.swift$/,
  ecosystem: 'swift',
  read: (source) => ({
    name: /\bname: "([^"\n]{1,200})"/.exec(source)?.[1],
    dependencies: stated(source, /url: "[^"]*\/(?<name>[\w.-]+?)(?:\.git)?"(?:, \w+: "(?<version>[^"]+))?/),
  }),
};
