// Keys that the user stored: in the OS keychain, or in an owner-only file where there is none.
// The file also lists what is in the keychain, so looking for a key that was never stored opens no keychain dialog.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { AsyncEntry } from '@napi-rs/keyring';
import { z } from 'zod';
import { LoreError, messageOf } from '../../core/errors.ts';
import { ownFolders } from '../config/folders.ts';
import { readJsonFile } from '../config/json-file.ts';
import { writeFileDurably } from '../files/write.ts';
import { withLock } from '../store/lock.ts';

export interface StoredCredential {
  name: string;
  place: 'keychain' | 'file';
}

const format = z.object({
  version: z
    .int()
    .refine((version) => version === 1, 'a newer codelore wrote it, so upgrade')
    .default(1),
  /** An entry with no value is in the keychain. */
  keys: z.record(z.string(), z.object({ value: z.string().optional() })).default({}),
});

type Keys = Map<string, { value?: string }>;

export const credentialsFile = (): string => join(ownFolders().data, 'credentials.json');

const readKeys = (): Keys => new Map(Object.entries(readJsonFile(credentialsFile(), format).keys));

function changeKeys<Result>(change: (keys: Keys) => Promise<Result>): Promise<Result> {
  const file = credentialsFile();
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  return withLock(`${file}.lock`, async () => {
    const keys = readKeys();
    const result = await change(keys);
    writeFileDurably(file, JSON.stringify({ version: 1, keys: Object.fromEntries(keys) }), { mode: 0o600 });
    return result;
  });
}

async function inKeychain<Result>(name: string, use: (entry: AsyncEntry) => Promise<Result>): Promise<Result> {
  try {
    const { AsyncEntry } = await import('@napi-rs/keyring');
    // Linux would otherwise fall back to the kernel's keyring, which a restart empties.
    return await use(new AsyncEntry('codelore', name, { linux: { store: 'secret-service' } }));
  } catch (error) {
    const next = `Unlock it, or store the key again with \`codelore credentials set ${name}\`.`;
    throw new LoreError('unreadable', `The keychain that holds ${name} cannot be used: ${messageOf(error)}. ${next}`);
  }
}

export function storedCredentials(): StoredCredential[] {
  return [...readKeys()]
    .map(([name, { value }]): StoredCredential => ({ name, place: value === undefined ? 'keychain' : 'file' }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

export async function storedSecret(name: string): Promise<string | undefined> {
  const entry = readKeys().get(name);
  return entry && (entry.value ?? (await inKeychain(name, (stored) => stored.getPassword())) ?? undefined);
}

/** The environment variable of that name, else the stored credential. */
export async function secretNamed(name: string): Promise<string | undefined> {
  return process.env[name]?.trim() || storedSecret(name);
}

/** A home that CODELORE_HOME names should be self-contained, so by default it does not use the keychain. */
export function storeCredential(
  name: string,
  value: string,
  useKeychain = !process.env.CODELORE_HOME,
): Promise<StoredCredential> {
  return changeKeys(async (keys) => {
    const succeeds = (use: (entry: AsyncEntry) => Promise<unknown>): Promise<boolean> =>
      inKeychain(name, use).then(
        () => true,
        () => false,
      );
    const kept = useKeychain && (await succeeds((entry) => entry.setPassword(value)));
    if (!kept && keys.has(name) && !keys.get(name)?.value) await succeeds((entry) => entry.deleteCredential());
    keys.set(name, kept ? {} : { value });
    return { name, place: kept ? 'keychain' : 'file' };
  });
}

/** Returns whether the credential existed. */
export function deleteCredential(name: string): Promise<boolean> {
  return changeKeys(async (keys) => {
    if (keys.has(name) && !keys.get(name)?.value) await inKeychain(name, (entry) => entry.deleteCredential());
    return keys.delete(name);
  });
}
