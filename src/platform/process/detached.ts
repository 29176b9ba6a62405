// Starts one of the bundle's scripts as a detached process, and does not wait for it.
import { spawn } from 'node:child_process';
import { assetPath } from '../config/assets.ts';

export function startDetached(script: string, args: readonly string[]): void {
  const options = { detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, [assetPath(`js/${script}.js`), ...args], options).unref();
}
