// What the server gives besides tools: CONTEXT.md in its instructions, resources and prompts.
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { BUILT_IN, instructionsFor } from '../../../src/interfaces/mcp/instructions.ts';
import { createRepo } from '../../support/repo.ts';

function told(files) {
  const { root } = createRepo(files, { git: false });
  return instructionsFor(root).replace(root, 'ROOT');
}

it('quotes it with its source, masked, without comments, however it was saved', () => {
  const text = `<!-- for people -->\nPrices are cents.\nUse ghp_${'a1B2'.repeat(9)}\n`;
  const clean = told({ 'CONTEXT.md': text });
  expect(clean).toMatch(/\n\nThe repository's CONTEXT\.md says:\n> Prices are cents\.\n> Use .+$/);
  expect(clean).not.toContain('a1B2a1B2');
  expect(told({ 'CONTEXT.md': Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le') })).toBe(clean);
  expect(told({ 'codelore.json': '{"contextFile": "docs/a.md"}', 'docs/a.md': 'Hi' })).toContain(
    'docs/a.md says:\n> Hi',
  );
});

it('stays under 2,000 characters, and says that it was cut', () => {
  const text = told({ 'CONTEXT.md': 'a\n'.repeat(100_000) });
  expect(text.length).toBeLessThan(2000);
  expect(text).toMatch(/cut; `read` that file/);
});

it('adds nothing for the file that init writes', async () => {
  const repo = createRepo({}, { git: false });
  await (await repo.open()).init();
  expect(instructionsFor(repo.root)).toBe(`${BUILT_IN} It serves only ${repo.root}.`);
});

it.runIf(process.platform !== 'win32')('says why a file outside, withheld or ignored is left out', async () => {
  const repo = createRepo({ '.env': 'classified', 'app/CONTEXT.md': 'classified', '.mcpignore': 'app/*.md' });
  repo.write({ '../outside/s.md': 'classified' });
  symlinkSync('../outside/s.md', join(repo.root, 'link.md'));
  expect(instructionsFor(join(repo.root, 'app'))).toMatch(/left out:\n> CONTEXT\.md is excluded[^\n]+$/);
  const reasons = {
    '.env': 'is withheld',
    'link.md': 'is outside',
    'none.md': 'is not a file',
    '../outside/s.md': 'outside the project',
  };
  for (const [contextFile, reason] of Object.entries(reasons)) {
    repo.write({ 'codelore.json': JSON.stringify({ contextFile }) });
    expect(instructionsFor(repo.root)).toContain(reason);
    expect(instructionsFor(repo.root)).not.toContain('classified');
  }
  await expect(repo.open()).rejects.toMatchObject({ code: 'bad-config' });
});

it.each([['legacy'], [{ pin: '2026-07-28' }]])('serves the context, resources and prompts under %j', async (mode) => {
  const repo = createRepo({ 'CONTEXT.md': 'Prices are cents.', 'package.json': '{"name": "shop"}', 'src/a.ts': '' });
  const { client, call } = await repo.mcp([], { client: { versionNegotiation: { mode } } });
  expect(client.getInstructions()).toContain('> Prices are cents.');
  const { resources } = await client.listResources();
  expect(resources.map(({ uri }) => uri)).toEqual(['codelore://brief', 'codelore://status', 'codelore://structure']);
  const texts = await Promise.all(
    resources.map(async ({ uri }) => (await client.readResource({ uri })).contents[0].text),
  );
  expect(texts).toEqual([
    await call('brief'),
    expect.stringMatching(/^Branch main.*Indexed: /s),
    expect.stringContaining('a.ts'),
  ]);
  await expect(client.readResource({ uri: 'codelore://nothing' })).rejects.toThrow('no resource');

  const { prompts } = await client.listPrompts();
  expect(prompts.map(({ name }) => `${name}.md`)).toEqual(readdirSync('prompts').sort());
  const { messages } = await client.getPrompt({ name: 'workflow', arguments: { request: 'Charge $& once' } });
  expect(messages[0].content.text).toMatch(/Gather.*Plan.*Build.*Verify.*Finalize.*Task: Charge \$& once$/s);
  await expect(client.getPrompt({ name: '../package' })).rejects.toThrow('no prompt');
});

it('gives neither context nor resources to an agent that may not read', async () => {
  const { client } = await createRepo({ 'CONTEXT.md': 'Prices are cents.' }).mcp(['--permission', 'write']);
  expect(client.getInstructions()).toBe(BUILT_IN);
  expect((await client.listResources()).resources).toEqual([]);
  await expect(client.readResource({ uri: 'codelore://brief' })).rejects.toThrow('no resource');
});
