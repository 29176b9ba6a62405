// A `setup` that is killed at each of its writes.
import { resolve } from 'node:path';
import { expect, it } from 'vitest';
import { createRepo } from '../../support/repo.ts';
import { contents, useHome } from './home.ts';

const NODE_OPTIONS = `--require ${JSON.stringify(resolve('test/features/setup/fixtures/kill-at-rename.cjs'))}`;

it('leaves nothing that the next `setup --remove` does not take away', async () => {
  const { home } = useHome({ '.claude.json': '{ "numStartups": 3 }' });
  const repo = createRepo({ 'AGENTS.md': '# Rules\n' });
  const lore = await repo.open();
  await lore.remember({ text: 'The data folder exists' });
  const before = contents(home, repo.root);
  let kills = 0;
  for (;;) {
    const env = { NODE_OPTIONS, KILL_AT_RENAME: `${kills + 1}` };
    const { status } = await repo.cli(['setup', '--client', 'claude-code', '--yes'], { env });
    await lore.setup({ remove: true, yes: true });
    expect(contents(home, repo.root), `rename ${kills + 1}`).toEqual(before);
    expect(JSON.stringify(contents(process.env.CODELORE_HOME))).not.toMatch(/\.codelore-\S+\.tmp/);
    if (status === 0) break;
    expect(++kills).toBeLessThan(30);
  }
  expect(kills).toBeGreaterThan(3);
});
