// The commands that package.json offers.
import { type BuildFile, scriptOffers } from '../build-file.ts';
import type { ManifestContent } from '../manifest.ts';
import { packageJson } from './manifest.ts';

export const LOCK_FILES = {
  'package-lock.json': 'npm',
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};

/**
 * Returns the package manager that the project declares or has a lock file for. package-lock.json is ignored, since
 * stray ones are common.
 */
export function managerOf(
  manifest: ManifestContent | undefined,
  inherits: (name: string) => boolean,
): string | undefined {
  const declared = manifest?.tools?.find((tool) => Object.values(LOCK_FILES).includes(tool));
  return declared ?? Object.entries(LOCK_FILES).find(([lock, manager]) => manager !== 'npm' && inherits(lock))?.[1];
}

/** Leaves out the placeholder test script that `npm init` writes. */
export const scriptsOf = (manifest: ManifestContent | undefined): Record<string, string> =>
  Object.fromEntries(Object.entries(manifest?.scripts ?? {}).filter(([, body]) => !body.includes('no test specified')));

export const buildFile: BuildFile = {
  name: packageJson.file,
  offers({ manifests: [manifest], inherits }) {
    const manager = managerOf(manifest, inherits);
    // `bun test` is Bun's own runner, not the script.
    const spelled = manager === 'bun' ? 'bun run' : `(?:${manager ?? 'npm|pnpm|yarn'})(?: run)?`;
    return scriptOffers(scriptsOf(manifest), `${manager ?? 'npm'} run`, spelled);
  },
};
