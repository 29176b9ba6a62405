// The hook that follows a client's own edit, with each client's form of event.
import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { CLI, createRepo } from '../../support/repo.ts';

const TAX = 'export function levy(amount: number) {\n  return amount * 0.2;\n}\n';
const SHOP = {
  'src/tax.ts': TAX,
  'src/till.ts': "import { levy } from './tax';\nexport const total = (amount: number) => amount + levy(amount);\n",
};

function hook(cwd, dialect, event) {
  const input = typeof event === 'string' ? event : JSON.stringify({ cwd, ...event });
  const script = join(dirname(CLI), 'edit-hook.js');
  const { status, stdout } = spawnSync(process.execPath, [script, dialect], { cwd, input, encoding: 'utf8' });
  expect(status).toBe(0);
  const output = JSON.parse(stdout || '{}');
  return output.hookSpecificOutput?.additionalContext ?? output.additional_context;
}

it("names the callers that an edit left behind, from each client's event", () => {
  const repo = createRepo(SHOP);
  const file_path = join(repo.root, 'src/tax.ts');
  repo.write({ 'src/tax.ts': TAX.replace('levy', 'duty') });
  const command = `*** Begin Patch\n*** Update File: tax.ts\n@@\n-${TAX.split('\n')[0]}\n+export function duty(amount: number) {\n*** End Patch`;
  const told = [
    hook(repo.root, 'claude', { tool_input: { file_path }, tool_response: { originalFile: TAX } }),
    hook(repo.root, 'gemini', { tool_input: { file_path: 'src/tax.ts', old_string: 'levy', new_string: 'duty' } }),
    hook(join(repo.root, 'src'), 'codex', { tool_input: { command }, tool_response: 'Success' }),
    hook(repo.root, 'cursor', { tool_input: { file_path }, workspace_roots: [repo.root] }),
  ];
  for (const text of told) expect(text).toMatch(/src\/till\.ts:\d.*levy/);

  // What an earlier edit broke is not told again.
  repo.write({ 'src/tax.ts': TAX.replace('levy', 'duty').replace('0.2', '0.3') });
  expect(
    hook(repo.root, 'gemini', { tool_input: { file_path, old_string: '0.2', new_string: '0.3' } }),
  ).toBeUndefined();
  repo.write({ 'src/tax.ts': TAX.replace('number', 'number | bigint') });
  expect(hook(repo.root, 'claude', { tool_input: { file_path } })).toBeUndefined();
  repo.remove('src/tax.ts');
  expect(hook(repo.root, 'codex', { tool_input: { command: '*** Delete File: src/tax.ts' } })).toContain(
    'src/till.ts:1',
  );
});

it('recalls a mistake, and is silent on other memories, withheld files and bad input', async () => {
  const repo = createRepo({ ...SHOP, '.env': 'A=1' });
  const lore = await repo.open();
  await lore.remember({ text: 'The rate follows the law.', category: 'learning', about: ['levy'] });
  repo.write({ 'src/tax.ts': TAX.replace('0.2', '0.3') });
  const event = { tool_input: { file_path: 'src/tax.ts', old_string: '0.2', new_string: '0.3' } };
  expect(hook(repo.root, 'claude', event)).toBeUndefined();
  await lore.remember({ text: 'Rounding here lost cents.', category: 'mistake', about: ['levy'] });
  expect(hook(repo.root, 'claude', event)).toContain('Rounding here lost cents.');
  for (const bad of ['not json', { tool_input: { file_path: '.env' } }, { tool_input: { file_path: '../other.ts' } }])
    expect(hook(repo.root, 'claude', bad)).toBeUndefined();
});
