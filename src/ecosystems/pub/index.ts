// Dart and Flutter: pub.

import { offer } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { usesFamily } from '../manifest.ts';
import { imports } from './imports.ts';
import { pubspec } from './manifest.ts';

export const pub: Ecosystem = {
  name: 'pub',
  manifests: [pubspec],
  imports,
  buildSettings: /^pubspec\.lock$/,
  technologies: {
    frameworks: { Flutter: 'flutter' },
  },
  buildFile: {
    name: pubspec.file,
    offers: ({ manifests: [manifest] }) => ({
      test: offer(usesFamily(manifest, 'flutter') ? 'flutter test' : 'dart test'),
      lint: offer('dart analyze'),
    }),
  },
};
