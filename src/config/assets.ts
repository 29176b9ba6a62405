// Files that the build places in `dist/`.
import { fileURLToPath } from 'node:url';

/** The bundle and this source file both lie two folders below the package, so tests of the source find them too. */
export function assetPath(name: string): string {
  return fileURLToPath(new URL(`../../dist/${name}`, import.meta.url));
}
