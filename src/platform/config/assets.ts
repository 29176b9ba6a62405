// Files that the build places in `dist/`.
import { createRequire } from 'node:module';
import { join } from 'node:path';

/** The package finds itself by its name, which works from the bundle and from the source alike. */
export function assetPath(name: string): string {
  return join(createRequire(import.meta.url).resolve('codelore/package.json'), '../dist', name);
}
