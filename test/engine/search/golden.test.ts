// The order of the first hits in a small application, with the real model. A change to the ranking shows in the diff of
// fixtures/golden.txt, which `vitest run -u` rewrites. It records what the ranking does, not what is right.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { searchCode } from '../../../src/engine/search/search.ts';
import WEIGHTS from '../../../src/engine/search/weights.json' with { type: 'json' };
import { parseFixture } from '../../languages/fixture.ts';
import { projectAt } from '../../support/project.ts';
import { createRepo, useRealModel } from '../../support/repo.ts';

const DETAIL = `We noticed this on Tuesday after the upgrade, on two of our branches. A member came to the desk with a card and
a book on loan, and the date and the amount that we saw were not what the title page showed. Nothing appears in the log.`;

const QUERIES = [
  'how is the late fee computed',
  'late fee of an overdue book',
  'member borrows a book',
  'account is locked after wrong password attempts',
  'wrong checksum of a book number',
  'reservation that is not picked up by the member',
  'renewal moves the due date of a loan',
  'mail the member about an overdue loan',
  'give money back to the card',
  'card for a member',
  'shrink pictures and clear the stored ones',
  'who is next in the queue for a title',
  'search the catalog by author',
  'too many books or unpaid fees',
  'a member gets mail twice from `send_mail` about a book that is ready',
  'a member pays the fee twice when `charge` runs for an overdue book',
  'show the due date of a loan',
  'writing rows of the export fails at app/catalog/export.py line 4',
  'the fee of an overdue loan is wrong in notices.mail',
  'saving a loan with a due date fails in holds.expiry',
  'the fee for a month of loans',
  'a report on each loan of a member',
  'show holds of a title',
  'loans page with the title of the copy',
  'show a member their holds',
  'link to reset an email is not sent',
  'cover cache purge',
  'mail with notices on the expiry of holds',
  'digest of notices by mail in the app',
  'return a book and lend it to a member',
  'late fee for children',
  'thumbnail to make from a fetched image',
  `Billing export writes wrong rows\n${DETAIL}`,
  `Holds are not saved\n${DETAIL}`,
  `Password reset does nothing\n${DETAIL}`,
];

const COMMITS = {
  'app/members/limits.py': 'Stop a member who borrows too many books',
  'app/billing/overdue_letter.py': 'Name the late fee for children in the letter',
  'app/notices/reminders.py': 'Show the due date in the reminder',
};

const CALL = {
  via: 'library',
  signal: new AbortController().signal,
  maxWaitMs: Number.POSITIVE_INFINITY,
  progress() {},
};

async function openLibrary() {
  useRealModel();
  const { files } = parseFixture(readFileSync(new URL('fixtures/library.txt', import.meta.url), 'utf8'));
  return (name) => {
    const repo = createRepo(files, { name });
    for (const [path, subject] of Object.entries(COMMITS)) repo.commit(subject, { [path]: `${files[path]}\n` });
    return projectAt(repo.root);
  };
}

async function rank(project, query) {
  const { hits, gaps } = await searchCode(project, { query, mode: 'auto', limit: 6 }, CALL);
  expect(gaps.filter(({ code }) => code !== 'weak-match')).toEqual([]);
  return [query.split('\n')[0], ...hits.map(({ ref }) => `  ${ref}`)].join('\n');
}

async function rankAll(project) {
  const rankings = [];
  for (const query of QUERIES) rankings.push(await rank(project, query));
  return rankings;
}

test('the ranking is as recorded, and setting any one weight to zero changes it', async () => {
  const project = await (await openLibrary())('library');
  const recorded = await rankAll(project);
  await expect(`${recorded.join('\n\n')}\n`).toMatchFileSnapshot('fixtures/golden.txt');

  const unguarded = [];
  for (const [level, weights] of Object.entries(WEIGHTS)) {
    for (const [signal, weight] of Object.entries(weights)) {
      weights[signal] = [0, 0];
      let same = 0;
      while (same < QUERIES.length && (await rank(project, QUERIES[same])) === recorded[same]) same++;
      weights[signal] = weight;
      if (same === QUERIES.length) unguarded.push(`${level}: ${signal}`);
    }
  }
  expect(unguarded).toEqual([]);
});

test("the name of the checkout's folder changes no hit and no score", async () => {
  const openAs = await openLibrary();
  const hitsIn = async (name) =>
    (await searchCode(await openAs(name), { query: 'send email', mode: 'auto' }, CALL)).hits;
  expect(await hitsIn('email')).toEqual(await hitsIn('library'));
});
