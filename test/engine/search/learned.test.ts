// The signals that come from commits: the repository's own, and the word vectors that were learned from others.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRepo, repoAt, tempFolder } from '../../support/repo.ts';

const worker = (name) => `export function ${name}(order) {\n  const total = order.items.length;\n  return total;\n}\n`;
const TWINS = { 'src/zorbl.js': worker('zorbl'), 'src/quarv.js': worker('quarv') };
const REQUEST = 'the total of an order is wrong for a voucher';

async function search(repo, query, options) {
  return (await (await repo.open()).search({ query, explain: true, ...options })).hits;
}
const fromCommits = async (repo, options) =>
  (await search(repo, REQUEST, options))
    .filter(({ explanation }) => explanation['past commits'])
    .map(({ path }) => path);

function withVoucherCommit(name) {
  const repo = createRepo(TWINS);
  repo.commit('Round the voucher down', { [`src/${name}.js`]: `${worker(name)}\n` });
  return repo;
}

test.each(['zorbl', 'quarv'])('of two equal files, %s comes first if its commits used the words', async (name) => {
  expect((await search(withVoucherCommit(name), REQUEST))[0].path).toBe(`src/${name}.js`);
});

test('a commit counts in a subfolder, and not at a revision before it', async () => {
  const repo = withVoucherCommit('quarv');
  expect(await fromCommits(repoAt(join(repo.root, 'src')))).toEqual(['quarv.js']);
  expect(await fromCommits(repo)).toEqual(['src/quarv.js']);
  expect(await fromCommits(repo, { revision: 'HEAD~1' })).toEqual([]);
});

test('a commit that is made while the project is open counts', async () => {
  const repo = createRepo(TWINS);
  const lore = await repo.open();
  const share = async () =>
    (await lore.search({ query: REQUEST, explain: true, path: 'src/quarv.js' })).hits[0].explanation['past commits'];
  expect(await share()).toBeUndefined();
  repo.commit('Round the voucher down', { 'src/quarv.js': `${worker('quarv')}\n` });
  expect(await share()).toBeGreaterThan(0);
});

test('a bulk commit counts for no file', async () => {
  const repo = createRepo(TWINS);
  const others = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`notes/${index}.txt`, 'text\n']));
  repo.commit('Round the voucher down', { ...others, 'src/quarv.js': `${worker('quarv')}\n` });
  expect(await fromCommits(repo)).toEqual([]);
});

test('search works before the first commit, and in a clone that lacks old trees', async () => {
  const unborn = createRepo(TWINS, { git: false });
  unborn.git('init', '--quiet');
  expect(await search(unborn, REQUEST)).toHaveLength(2);

  const source = withVoucherCommit('quarv');
  source.git('config', 'uploadpack.allowFilter', 'true');
  const clone = join(tempFolder(), 'clone');
  source.git('clone', '--quiet', '--filter=tree:0', `file://${source.root}`, clone);
  expect(await search(repoAt(clone), REQUEST)).toHaveLength(2);
});

const INVOICES = {
  'app/invoices.html':
    '<div class="row">\n  <span class="col btn text-muted">{{ invoice.number }}</span>\n  <a href="/">invoices</a>\n</div>\n',
  'app/invoices.py':
    'def invoices(user):\n    rows = Invoice.objects.filter(owner=user)\n    return rows.order_by("number").distinct()\n',
};

test.each([
  ['invoices overflow on narrow mobile screens', 'app/invoices.html'],
  ['speed up the slow sql query for invoices', 'app/invoices.py'],
])('the learned words of "%s" favour %s, which has none of them', async (query, path) => {
  const hits = await search(createRepo(INVOICES), query);
  const share = ({ explanation }) => explanation['learned words'] ?? 0;
  expect(hits.toSorted((a, b) => share(b) - share(a))[0].path).toBe(path);
  expect(Math.max(...hits.map(share))).toBeGreaterThan(0.05);
});
