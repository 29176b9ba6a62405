// The tool list is in every conversation, so its size and its hints are held here.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, it } from 'vitest';
import { createRepo } from '../../support/repo.ts';

const repo = createRepo({ 'a.js': '' });

it.each([
  ['know', 8, 2000],
  ['know,change,work', 14, 2600],
])('lists %s as %i tools within %i tokens, instructions included', async (sets, amount, most) => {
  const { client } = await repo.mcp(['--tools', sets]);
  const { tools } = await client.listTools();
  expect(tools).toHaveLength(amount);
  expect(countTokens(JSON.stringify(tools)) + countTokens(client.getInstructions())).toBeLessThanOrEqual(most);
});

it('tells which tools reach beyond the machine, and which only add', async () => {
  const allowed = ['--allow-sync', '--allow-enrich', '--allow-release'];
  const { tools } = await (await repo.mcp(['--tools', 'know,change,work', ...allowed])).client.listTools();
  const namesWhere = (test) => tools.flatMap(({ name, annotations }) => (test(annotations) ? name : [])).sort();
  expect(namesWhere((hints) => hints.openWorldHint !== false).join()).toBe(
    'enrich,gates,release,run,sync,tasks,update_task',
  );
  expect(namesWhere((hints) => hints.destructiveHint === false)).toEqual(['enrich']);
});
