// History and memory are searched as files are.
import { expect, test } from 'vitest';
import { createRepo } from '../../support/repo.ts';

const FILLER = '这是一个很长的说明文字用来填充内容'.repeat(30);

test.each(['text', 'regex', 'auto'])('mode %s quotes the match from a long line of Chinese', async (mode) => {
  const repo = createRepo();
  repo.commit(`更新\n\n${FILLER}修复缓存失效${FILLER}${FILLER}`);
  const { hits } = await (await repo.open()).search({ query: '缓存失效', in: 'history', mode });
  expect(hits.map(({ text }) => text)).toEqual([expect.stringContaining('修复缓存失效')]);
});

test('a pattern may span the lines of one record, and never two records', async () => {
  const repo = createRepo();
  const lore = await repo.open();
  for (const text of ['Deploy on Monday\nnever on Friday', 'Backups run on Monday', 'never skip the review']) {
    repo.commit(text);
    await lore.remember({ text });
  }
  for (const place of ['memory', 'history']) {
    const { hits } = await lore.search({ query: 'Monday\\nnever', in: place, mode: 'regex' });
    expect(hits.map(({ text }) => text)).toEqual([expect.stringContaining('Deploy on Monday')]);
    await expect(lore.search({ query: '(', in: place, mode: 'regex' })).rejects.toThrow('The pattern is not valid');
  }
});
