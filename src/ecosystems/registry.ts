// Every known ecosystem.

import { bazel } from './bazel/index.ts';
import { cargo } from './cargo/index.ts';
import { cmake } from './cmake/index.ts';
import { composer } from './composer/index.ts';
import { deno } from './deno/index.ts';
import type { Ecosystem } from './ecosystem.ts';
import { gem } from './gem/index.ts';
import { go } from './go/index.ts';
import { gradle } from './gradle/index.ts';
import { haskell } from './haskell/index.ts';
import { hex } from './hex/index.ts';
import { just } from './just/index.ts';
import { make } from './make/index.ts';
import { maven } from './maven/index.ts';
import { npm } from './npm/index.ts';
import { nuget } from './nuget/index.ts';
import { pub } from './pub/index.ts';
import { pypi } from './pypi/index.ts';
import { sbt } from './sbt/index.ts';
import { swift } from './swift/index.ts';
import { zig } from './zig/index.ts';

/** If several offer a command for one folder, the first in this list wins. */
export const ECOSYSTEMS: readonly Ecosystem[] = [
  make,
  just,
  cargo,
  go,
  maven,
  gradle,
  pypi,
  gem,
  composer,
  hex,
  npm,
  deno,
  pub,
  nuget,
  swift,
  sbt,
  zig,
  haskell,
  bazel,
  cmake,
];

export const registryOf = ({ name, registry = name }: Ecosystem): string => registry;
