// How `codelore ui` finds a running server and signs in to it: both can read the owner-only data folder.
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileDurably } from '../../platform/files/write.ts';
import { digestOf, newToken } from '../../platform/secrets/tokens.ts';
import { tryLock } from '../../platform/store/lock.ts';

const LINK_MS = 120_000;

/** Publishes the address, unless another server of this root already has. Returns the function that withdraws it. */
export function announceServer(folder: string, url: string): () => void {
  const release = tryLock(join(folder, 'server.lock'));
  if (!release) return () => {};
  rmSync(join(folder, 'links'), { recursive: true, force: true });
  writeFileDurably(join(folder, 'address'), url, { mode: 0o600 });
  return release;
}

/** The lock is freed when its server exits, so this never returns an old address that another program now uses. */
export function runningServer(folder: string): string | undefined {
  const release = tryLock(join(folder, 'server.lock'));
  release?.();
  return release ? undefined : readFileSync(join(folder, 'address'), 'utf8');
}

const fileOf = (folder: string, code: string): string =>
  join(folder, 'links', Buffer.from(digestOf(code), 'base64url').toString('hex'));

/** The code is in the fragment, which a browser sends to no server or proxy. */
export function loginLink(folder: string, url: string): string {
  const code = newToken();
  mkdirSync(join(folder, 'links'), { recursive: true, mode: 0o700 });
  writeFileSync(fileOf(folder, code), '', { mode: 0o600 });
  return `${url}/#login=${code}`;
}

export function useLoginCode(folder: string, code: string): boolean {
  const stats = statSync(fileOf(folder, code), { throwIfNoEntry: false });
  if (stats) rmSync(fileOf(folder, code));
  return !!stats && stats.mtimeMs + LINK_MS > Date.now();
}
