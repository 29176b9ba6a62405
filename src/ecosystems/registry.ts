// Every known ecosystem.
import { cargo } from './cargo/index.ts';
import { composer } from './composer/index.ts';
import { deno } from './deno/index.ts';
import type { Ecosystem } from './ecosystem.ts';
import { gem } from './gem/index.ts';
import { go } from './go/index.ts';
import { gradle } from './gradle/index.ts';
import { hex } from './hex/index.ts';
import { maven } from './maven/index.ts';
import { npm } from './npm/index.ts';
import { nuget } from './nuget/index.ts';
import { pub } from './pub/index.ts';
import { pypi } from './pypi/index.ts';
import { sbt } from './sbt/index.ts';
import { swift } from './swift/index.ts';

export const ECOSYSTEMS: readonly Ecosystem[] = [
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
];
