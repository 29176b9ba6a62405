// build.sbt.
import { literalDependencies, type ManifestFormat } from '../manifest.ts';

export const sbtBuild: ManifestFormat = {
  file: /^build\.sbt$/,
  read: (source) => ({
    dependencies: literalDependencies(
      source.replace(/" ?%{1,3} ?"/g, ':'),
      /"(?<name>[\w.-]+:[\w.-]+)(?::(?<version>[^":]+))?/,
      /test"|% Test/,
    ),
  }),
};
