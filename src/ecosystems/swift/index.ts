// The Swift Package Manager.

import { fixedCommands } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { anyName, areNamed } from '../test-suite.ts';
import { swiftPackage } from './manifest.ts';

export const swift: Ecosystem = {
  name: 'swift',
  manifests: [swiftPackage],
  technologies: {
    frameworks: { Vapor: 'vapor' },
    tools: { SwiftPM: 'file:package.swift' },
  },
  buildFile: fixedCommands(swiftPackage.file, 'swift build', 'swift test'),
  tests: {
    files: /\.swift$/,
    suiteOf: ({ path, files }) => ({
      runner: 'swift',
      cwd: files.folderWith(path, swiftPackage.file) ?? '',
      commands: (tests) => [['swift', 'test', ...(areNamed(tests) ? [`--filter=${anyName(tests)}`] : [])]],
    }),
  },
  programs: { swift: { subcommands: 'build test run' } },
};
