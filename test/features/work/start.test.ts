// The launcher, with a stand-in for Claude Code that records how it was started. PATH holds nothing else but git.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { logLaunch } from '../../../src/features/work/launch/log.ts';
import { storeCredential } from '../../../src/platform/secrets/credential-store.ts';
import { createRepo, setUserSettings } from '../../support/repo.ts';
import { useHome } from '../setup/home.ts';

const KEY = ['key', 'of', 'the', 'router'].join('-');

function standIn() {
  const { home } = useHome();
  const record = join(home, 'record.json');
  const script = `#!${process.execPath}
const fs = require('fs'), args = process.argv.slice(2), read = (flag) => fs.readFileSync(args[args.indexOf(flag) + 1], 'utf8');
const seen = { args, env: process.env, cwd: process.cwd(), servers: read('--mcp-config'), brief: read('--append-system-prompt-file') };
fs.writeFileSync(${JSON.stringify(record)}, JSON.stringify(seen));
process.exitCode = args.includes('--fail') ? 3 : 0;`;
  writeFileSync(join(process.env.PATH, 'claude'), script, { mode: 0o755 });
  return () => JSON.parse(readFileSync(record, 'utf8'));
}

it.runIf(process.platform !== 'win32')('gives each provider its own key, never as an argument', async () => {
  const seen = standIn();
  vi.stubEnv('ANTHROPIC_API_KEY', 'for-anthropic');
  vi.stubEnv('ANTHROPIC_BASE_URL', 'http://127.0.0.1:1/inherited');
  vi.stubEnv('ZAI_API_KEY', undefined);
  vi.stubEnv('OPENROUTER_API_KEY', undefined);
  setUserSettings({ endpoint: { url: 'http://127.0.0.1:1/own' } });
  await storeCredential('OPENROUTER_API_KEY', KEY);
  logLaunch({
    version: 1,
    started: new Date(Date.now() - 8 * 86_400_000).toISOString(),
    pid: 1,
    provider: 'zai',
    project: 'old',
  });
  const repo = createRepo({ 'package.json': '{"name": "tea-shop"}' });
  const lore = await repo.open();

  const { status, stdout } = await repo.cli(['start', '--provider', 'openrouter', '--model', 'a/b', '--', '--fail']);
  expect([status, stdout]).toEqual([1, expect.stringContaining('with status 3')]);
  const { args, env, cwd, servers, brief } = seen();
  expect(env).toMatchObject({
    ANTHROPIC_BASE_URL: 'https://openrouter.ai/api',
    ANTHROPIC_AUTH_TOKEN: KEY,
    ANTHROPIC_API_KEY: '',
    ANTHROPIC_MODEL: 'a/b',
  });
  expect([cwd, ...JSON.parse(servers).mcpServers.codelore.args.slice(-2)]).toEqual([repo.root, 'serve', repo.root]);
  expect(brief).toContain('tea-shop');
  expect(`${args}${servers}${brief}`).not.toContain(KEY);

  await lore.start({ provider: 'custom' });
  expect(seen().env).toMatchObject({
    ANTHROPIC_BASE_URL: 'http://127.0.0.1:1/own',
    ANTHROPIC_AUTH_TOKEN: 'none',
    ANTHROPIC_API_KEY: '',
  });
  await lore.start({});
  expect([seen().env.ANTHROPIC_API_KEY, seen().env.ANTHROPIC_BASE_URL]).toEqual(['for-anthropic', undefined]);
  await expect(lore.start({ provider: 'zai' })).rejects.toThrow('codelore credentials set ZAI_API_KEY');

  expect(await lore.start({ provider: 'custom', dryRun: true })).toMatchObject({ dryRun: true, gaps: [] });
  expect(seen().env.ANTHROPIC_BASE_URL).toBeUndefined();

  const ended = { project: repo.root, seconds: expect.any(Number) };
  expect((await lore.launches({})).launches).toMatchObject([
    { provider: 'anthropic', ...ended },
    { provider: 'custom', ...ended },
    { provider: 'openrouter', model: 'a/b', status: 3, ...ended },
  ]);
});
