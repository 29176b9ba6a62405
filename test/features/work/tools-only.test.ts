// The calls that /build and /launch name, made over MCP as by an agent that has no shell and no editor.
import { expect, it } from 'vitest';
import { setVariables } from '../../platform/forge/server.ts';
import { ME } from '../../platform/forge/tracker.ts';
import { FIX, shopOn } from './project.ts';

it('takes a project from open issues to a tagged release, but not past a blocking bug', {
  timeout: 400_000,
}, async () => {
  const { world, repo, remote } = await shopOn('github');
  repo.git('switch', '--quiet', 'main');
  repo.git('branch', '--delete', 'develop');
  world.issue({ title: 'Add a price list', labels: ['feature'], author: ME });
  world.issue({ title: 'cartTotal ignores tax', labels: ['bug', 'P1'], author: ME });
  const { call } = await repo.mcp(['--allow-release', '--approval', 'never']);
  const work = {
    1: { op: 'write', path: 'prices.js', text: 'exports.prices = [];\n' },
    2: { op: 'replace', path: 'cart.js', old: '=> price', text: '=> price * 1.2' },
  };
  expect(await call('release', {}).catch(({ message }) => message)).toMatch(
    /no work branch develop\. Call `session \{"action": "branch"\}`.*open and blocking: issue:2/,
  );
  await call('git', { action: 'status' });
  await call('session', { action: 'branch' });
  for (const number of [2, 1]) {
    expect(await call('tasks', { view: 'next' })).toMatch(new RegExp(`^Next task.*\nissue:${number} `));
    await call('update_task', { action: 'update', number, assign: ['me'] });
    await call('edit', { changes: [work[number]] });
    await call('session', { action: 'commit', message: `Do it (#${number})`, paths: [work[number].path] });
    if (number === 2)
      expect(await call('release', {}).catch(({ message }) => message)).toMatch(/^red +bugs: .*issue:2/m);
    await call('update_task', { action: 'close', number, reason: 'fixed', text: 'The check passes.' });
    expect(world.find(number).comments.at(-1).body).toContain(repo.git('rev-parse', 'HEAD'));
  }
  expect(remote.git('rev-list', '--count', 'main')).toBe('1');
  expect(await call('release', {})).toMatch(
    /^Released v1\.3\.0\..*^The checkout stays on develop, which is now behind.*- Fixed: cartTotal ignores tax/ms,
  );
  expect(remote.git('describe', 'main')).toBe('v1.3.0');
});

it('finds a function that an issue calls, cites no commit older than it, and names a version that is left', {
  timeout: 200_000,
}, async () => {
  const { world, repo, lore } = await shopOn('gitlab');
  repo.git('tag', 'v1.2.3');
  repo.git('push', 'origin', 'v1.2.3');
  setVariables({ GIT_COMMITTER_DATE: '2020-01-01T00:00:00Z' });
  repo.commit('Merge pull request #1 of the project that this was forked from');
  setVariables({ GIT_COMMITTER_DATE: '2025-01-01T00:00:00Z' });
  const words = "__version__ = '1.2.3'\n\ndef pluralize(word):\n    return word\n";
  const fix = repo.commit('Fix (#1)', { ...FIX, 'words.py': words, 'other.py': "version = '1.2.30'\n" });
  world.issue({ title: 'pluralize("blouse") gives "blice"', author: ME });
  expect((await lore.tasks({})).related.files).toEqual(['words.py#pluralize']);
  await lore.updateTask({ action: 'close', number: 1, reason: 'fixed', text: 'Done' });
  expect(world.find(1).comments[0].body.match(/^- \w+/gm)).toEqual([`- ${fix}`]);
  const { gaps } = await lore.release({ dryRun: true });
  expect(gaps.find(({ code }) => code === 'version-left').message).toMatch(
    /appears in words\.py, which.*set it to 1\.2\.4 there, commit that on develop/,
  );
});

it('does not doubt a function that an issue names, or suggest a test that only shares words with it', async () => {
  const { world, repo, lore } = await shopOn('gitlab');
  repo.commit('Add words', {
    'words.py': 'def titleize(word):\n    return word.title()\n',
    'test_words.py': 'import words\n\ndef test_word_is_not_greedy():\n    assert words.titleize("lower case")\n',
  });
  const body = 'Add an option to `titleize` so that articles, conjunctions and short prepositions stay in lower case.';
  world.issue({ title: 'Leave minor words of headlines in lower case', body, author: ME });
  const { related, gaps } = await lore.tasks({});
  expect(related.files).toEqual(['words.py#titleize', 'test_words.py']);
  expect(gaps.map(({ code }) => code)).not.toContain('weak-match');
});
