// Files that the build places in `dist/`.
import { createRequire } from 'node:module';
import { join } from 'node:path';

let manifest: string | undefined;

/** The package resolves its own name, which works both from the bundle and from the source. */
export function assetPath(name: string): string {
  manifest ??= createRequire(import.meta.url).resolve('codelore/package.json');
  return join(manifest, '../dist', name);
}
