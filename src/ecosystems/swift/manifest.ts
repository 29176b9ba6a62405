// Package.swift.
import { literalDependencies, type ManifestFormat } from '../manifest.ts';

export const swiftPackage: ManifestFormat = {
  file: /^Package\.swift$/,
  read: (source) => ({
    name: /\bname: "([^"\n]{1,200})"/.exec(source)?.[1],
    dependencies: literalDependencies(
      source,
      /url: "[^"]*\/(?<name>[\w.-]+?)(?:\.git)?"(?:, \w+: "(?<version>[^"]+))?/,
    ),
  }),
};
