// build.gradle and build.gradle.kts.
import { literalDependencies, type ManifestFormat } from '../manifest.ts';

export const gradleBuild: ManifestFormat = {
  file: /^build\.gradle(?:\.kts)?$/,
  read: (source) => ({
    dependencies: literalDependencies(
      source,
      /["'](?<name>[\w.-]+:[\w.-]+)(?::(?<version>[^"':]+))?["']/,
      /^\s*(?:androidT|t)est/,
    ),
    tools: literalDependencies(source, /\b(?:id|plugin:)[ (]{1,3}["'](?<name>[\w.-]+)/).map(({ name }) => name),
  }),
};
