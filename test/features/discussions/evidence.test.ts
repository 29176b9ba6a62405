// The discussions behind commits, lines and questions, and the quotes that stand for them.
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { discussionEvidence } from '../../../src/features/discussions/evidence.ts';
import { syncedPull } from '../../../src/features/discussions/pull.ts';
import { bestQuote } from '../../../src/features/discussions/quote.ts';
import { openProject } from '../../../src/project/project.ts';
import { hashOf } from '../../platform/forge/world.ts';
import { createRepo } from '../../support/repo.ts';
import { CALL, comment, issue, pull, seed } from './seed.ts';

const LINE = 'const MAX_ATTEMPTS = 3; // per order';
const REASON = 'The gateway bans a client after four calls, so we stop at three.';
const TEMPLATE = `<!-- Explain why, because reviewers need it. Fixes #9 -->
## Checklist
- [x] Tests must pass because CI needs them

I agree to the terms, because otherwise this cannot be merged.
`;

const evidenceOf = async (project, request) =>
  (await discussionEvidence(project, { commits: [], ...request }, CALL)).evidence;

test('finds the pull request of a squash, a merge and a rebase, and none for a namesake', async () => {
  const repo = createRepo();
  const made = (message) => ({ hash: repo.commit(message), message });
  const [namesake, squashed, onBranch] = [made('Fix typo'), made('Squash it'), made('On a branch')];
  const [rebased, last, picked, foreign] = [
    made('Fix typo'),
    made('Last step'),
    made('Squash it (#1)'),
    made('Unrelated (#1)'),
  ];
  const original = (subject) => ({ hash: hashOf(subject), subject });
  const project = await seed(repo.root, [
    pull(1, 'Squash it', '', { mergeCommit: squashed.hash, commits: [original('Fix typo'), original('More')] }),
    pull(2, 'Release', '', {
      mergedAt: '2024-05-01T00:00:00.000Z',
      commits: [{ hash: onBranch.hash, subject: 'On a branch' }],
    }),
    pull(3, 'Merge it', '', {
      mergeCommit: hashOf('merge'),
      commits: [{ hash: onBranch.hash, subject: 'On a branch' }],
    }),
    pull(4, 'Rebase it', '', { mergeCommit: last.hash, commits: [original('Fix typo'), original('Last step')] }),
  ]);
  const behind = async (commit) => (await evidenceOf(project, { commits: [commit] })).map(({ ref }) => ref).join();
  const commits = [squashed, onBranch, rebased, last, picked, namesake, foreign];
  expect(await Promise.all(commits.map(behind))).toEqual(['pr:1', 'pr:3', 'pr:4', 'pr:4', 'pr:1', '', '']);
});

test('quotes the reason, the thread on the line and the closed issue, each verbatim in what read returns', async () => {
  const repo = createRepo({ 'web/pay.ts': LINE });
  const commit = { hash: repo.commit('Limit attempts'), message: 'Limit attempts' };
  const on = (code) => ({ path: 'web/pay.ts', line: 1, code, thread: 'r1' });
  const later = '2024-06-01T00:00:00.000Z';
  const comments = [
    comment('r1', 'Nice.\r\n\r\nFive would be friendlier, but each attempt must be billed.', on(`  ${LINE}`)),
    comment('r2', 'This name is wrong because it says nothing.', on('let other = 1;')),
    comment(3, 'LGTM, thanks for the quick work!'),
    comment(4, 'Coverage fails because it fell by 2%.', { author: 'cover[bot]' }),
  ];
  const turnedDown = comment('r5', 'We cannot raise this until the contract changes.', {
    ...on(LINE),
    createdAt: later,
  });
  const project = await seed(join(repo.root, 'web'), [
    pull(
      1,
      'Limit attempts',
      `${TEMPLATE}\n## Why\n${REASON}\n\nFixes #2, fixes other/shop#9`,
      { mergeCommit: commit.hash, paths: ['web/pay.ts', 'README'] },
      { comments },
    ),
    issue(2, 'Banned', 'Steps:\n```\nit fails because of this log\n```\nCheckout breaks for an hour after a timeout.'),
    pull(3, 'Five attempts', TEMPLATE, {}, { state: 'closed', comments: [turnedDown] }),
    ...[4, 5].map((number) => pull(number, 'Other', TEMPLATE)),
    issue(9, 'Unrelated'),
  ]);
  const request = { commits: [commit], path: 'pay.ts', lines: [LINE] };
  const evidence = await evidenceOf(project, request);
  expect(evidence.map(({ ref, quote, commit }) => [ref, quote, commit])).toEqual([
    ['comment:r1', 'Five would be friendlier, but each attempt must be billed.', commit.hash],
    ['pr:1', REASON, commit.hash],
    ['issue:2', 'Checkout breaks for an hour after a timeout.', commit.hash],
    ['comment:r5', turnedDown.body, undefined],
  ]);
  expect(evidence[3].about).toBe('2024-06-01 reviewer, review of web/pay.ts:1 in pr:3 (closed unmerged)');
  const lore = await repo.open();
  for (const { ref, quote } of evidence) expect((await lore.read({ targets: [ref] })).items[0].text).toContain(quote);

  expect(await evidenceOf(project, { ...request, asOf: '2024-03-01' })).toHaveLength(3);
  expect(await evidenceOf(project, { ...request, asOf: '2024-02-29' })).toEqual([]);
  expect((await evidenceOf(project, { ...request, question: 'checkout timeout' }))[0].ref).toBe('issue:2');
  expect(await evidenceOf(project, { question: 'why does the gateway ban clients?' })).toMatchObject([
    { ref: 'pr:1', quote: REASON },
  ]);
  expect(await evidenceOf(project, { question: 'why is kubernetes used for the gateway mesh?' })).toEqual([]);
  expect(await syncedPull(project, 1)).toMatchObject({
    title: 'Limit attempts',
    mergeCommit: commit.hash,
    paths: ['pay.ts'],
  });
  expect(await syncedPull(project, 2)).toBeUndefined();
});

test('"never synced" is a gap only where there is a forge', async () => {
  const repo = createRepo();
  const gaps = async () => (await discussionEvidence(await openProject(repo.root), { commits: [] }, CALL)).gaps;
  expect(await gaps()).toEqual([]);
  repo.git('remote', 'add', 'origin', 'git@github.com:acme/shop.git');
  expect(await gaps()).toMatchObject([
    { code: 'never-synced', message: expect.stringContaining('the user runs `codelore sync`') },
  ]);
});

test('a quote is always a short, whole slice of its text', () => {
  const pieces = [
    'because it breaks now',
    'word '.repeat(70),
    '😀'.repeat(150),
    '. ',
    '\n',
    '\n\n',
    '```',
    '<!--',
    '-->',
    '- ',
    '# ',
    '因为超时。',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 20 }).map((parts) => parts.join(''));
  const holds = (text) => {
    const quote = bestQuote({ uses: () => 0 }, text, new Set())?.text ?? '';
    return text.includes(quote) && quote.length <= 280 && quote.isWellFormed();
  };
  fc.assert(fc.property(texts, holds), { seed: 1, numRuns: 300 });
});
