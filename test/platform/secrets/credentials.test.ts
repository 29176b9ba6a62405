// The credential store and its command. The keychain here is a stand-in, and the command keeps to its file.
import { readFileSync, statSync } from 'node:fs';
import { beforeEach, expect, test, vi } from 'vitest';
import {
  credentialsFile,
  deleteCredential,
  storeCredential,
  storedSecret,
} from '../../../src/platform/secrets/credential-store.ts';
import { createRepo, setUserSettings } from '../../support/repo.ts';

const keychain = vi.hoisted(() => ({ entries: new Map(), locked: false, opened: 0 }));
vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry: class {
    constructor(service, name) {
      keychain.opened++;
      if (keychain.locked) throw new Error('locked');
      this.key = `${service}/${name}`;
    }
    setPassword = async (value) => void keychain.entries.set(this.key, value);
    getPassword = async () => keychain.entries.get(this.key) ?? null;
    deleteCredential = async () => keychain.entries.delete(this.key);
  },
}));
beforeEach(() => void Object.assign(keychain, { entries: new Map(), locked: false, opened: 0 }));

const KEY = ['a', 'key', 'to', 'keep'].join('-');

test('a key goes to the keychain, and the file only lists it', async () => {
  expect(await storedSecret('github.com')).toBeUndefined();
  await storeCredential('github.com', KEY);
  expect(keychain.opened).toBe(0);
  expect(await storeCredential('github.com', KEY, true)).toEqual({ name: 'github.com', place: 'keychain' });
  expect(readFileSync(credentialsFile(), 'utf8')).not.toContain(KEY);
  expect(await storedSecret('github.com')).toBe(KEY);
  keychain.locked = true;
  await expect(storedSecret('github.com')).rejects.toThrow(/cannot be used: locked. Unlock it/);
  keychain.locked = false;
  expect([await deleteCredential('github.com'), keychain.entries.size]).toEqual([true, 0]);
});

test('without a keychain, keys go to an owner-only file, and none is lost to another writer', async () => {
  keychain.locked = true;
  const names = ['A_KEY', 'B_KEY', 'C_KEY'];
  const stored = await Promise.all(names.map((name) => storeCredential(name, `${name}-value`, true)));
  expect(stored.map(({ place }) => place)).toEqual(['file', 'file', 'file']);
  expect(await Promise.all(names.map(storedSecret))).toEqual(names.map((name) => `${name}-value`));
  if (process.platform !== 'win32') expect(statSync(credentialsFile()).mode & 0o777).toBe(0o600);
});

test('the command reads the key from standard input, refuses it as an argument, and never prints it', async () => {
  setUserSettings({ keychain: false });
  const repo = createRepo({}, { git: false });
  const runs = [
    await repo.cli(['credentials', 'set', 'Git.Example.com'], { input: `\uFEFF${KEY}\r\n` }),
    await repo.cli(['credentials', 'set', 'OPENAI_API_KEY', KEY], { input: KEY }),
    await repo.cli(['credentials', 'set', 'OPENAI_API_KEY'], { input: `${KEY}\nsecond line` }),
    await repo.cli(['credentials', 'status', '--json']),
  ];
  expect(runs.map(({ status }) => status)).toEqual([0, 2, 2, 0]);
  expect(JSON.stringify(runs)).not.toContain(KEY);
  expect(JSON.parse(runs[3].stdout).credentials).toEqual([
    { name: 'git.example.com', place: 'file', overridden: false },
  ]);
  expect(await storedSecret('git.example.com')).toBe(KEY);

  const removal = { action: 'delete', name: 'git.example.com' };
  await expect((await repo.open({ readOnly: true })).credentials(removal)).rejects.toMatchObject({ code: 'read-only' });
  const lore = await repo.open();
  expect((await lore.credentials(removal)).credentials).toEqual([]);
  await expect(lore.credentials(removal)).rejects.toMatchObject({ code: 'not-found' });
});
