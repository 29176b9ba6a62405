// Set-up writes where each client really reads, and `doctor --fix` corrects what earlier versions wrote.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createRepo } from '../../support/repo.ts';
import { useHome } from './home.ts';

const BLOCK = '<!-- codelore -->\ncodelore indexes this repository.\n<!-- /codelore -->\n';
const checkOf = async (lore, name, fix = false) => (await lore.doctor({ fix })).checks.find((row) => row.name === name);

it('does not hide AGENTS.md from Claude Code, and corrects a set-up that did', async () => {
  useHome({ '.claude.json': '{}' });
  const repo = createRepo({ 'AGENTS.md': '# Rules\n' });
  const lore = await repo.open();
  await lore.setup({ yes: true });
  expect(existsSync(join(repo.root, 'CLAUDE.md'))).toBe(false);
  expect(repo.read('AGENTS.md')).toMatch(/^# Rules\n\n<!-- codelore -->/);

  repo.write({ 'AGENTS.md': '# Rules\n', 'CLAUDE.md': BLOCK });
  expect(await checkOf(lore, 'claude-code')).toMatchObject({
    state: 'warning',
    message: expect.stringContaining('hides'),
    fixable: true,
  });
  expect(await checkOf(lore, 'claude-code', true)).toMatchObject({ state: 'ok', fixed: true });
  expect(repo.read('CLAUDE.md')).toBe('<!-- codelore -->\n@AGENTS.md\n<!-- /codelore -->\n');
  expect(repo.read('AGENTS.md')).toContain('codelore brief');

  // A CLAUDE.md that the team wrote is their choice.
  repo.write({ 'CLAUDE.md': `# Ours\n\n${BLOCK}` });
  expect((await lore.setup({ yes: true })).outcome).toBe('unchanged');
});
