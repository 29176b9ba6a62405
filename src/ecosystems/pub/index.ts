// The pub ecosystem.
import type { Ecosystem } from '../ecosystem.ts';
import { pubspec } from './manifest.ts';

export const pub: Ecosystem = {
  name: 'pub',
  manifests: [pubspec],
};
