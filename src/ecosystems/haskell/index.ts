// Haskell: Stack, or else Cabal.

import { offer } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';

export const haskell: Ecosystem = {
  name: 'haskell',
  buildFile: {
    name: /^stack\.yaml$|\.cabal$/,
    offers({ has }) {
      const tool = has('stack.yaml') ? 'stack' : 'cabal';
      return { build: offer(`${tool} build`), test: offer(`${tool} test`) };
    },
  },
};
