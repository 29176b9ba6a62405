import { execFileSync } from 'node:child_process';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { createRepo, repoAt, tempFolder } from '../../support/repo.ts';
import { comment, issue, pull, seed } from '../discussions/seed.ts';

/** Also checks that every quote stands verbatim in what `read` gives for its reference. */
async function ask(lore, input) {
  const result = await lore.why(input);
  for (const { ref, quote } of result.evidence)
    expect((await lore.read({ targets: [ref] })).items[0].text).toContain(quote);
  return {
    ...result,
    commits: result.evidence.map(({ commit }) => commit),
    codes: result.gaps.map(({ code }) => code),
  };
}

function lineOf(repo, path, text) {
  return `${path}:${
    repo
      .read(path)
      .split('\n')
      .findIndex((line) => line.includes(text)) + 1
  }`;
}

function change(repo, message, path, old, text) {
  expect(repo.read(path)).toContain(old);
  return repo.commit(message, { [path]: repo.read(path).replaceAll(old, text) });
}

describe('a history with one of everything', () => {
  const RETRY = `export function retry(task, log) {
  const attempts = 5;
  log('retrying', { attempts: attempts, task: task.name });
  return run(task, attempts);
}
`;
  const REST = `export function pool() {
  const size = 4;
  return open(size);
}

export function shuffle(items) {
  return items.reverse();
}
`;
  const at = {};
  const repo = createRepo();

  beforeAll(() => {
    const dated = (day, work) => {
      process.env.GIT_COMMITTER_DATE = process.env.GIT_AUTHOR_DATE = `${day}T12:00:00Z`;
      const hash = work();
      delete process.env.GIT_COMMITTER_DATE;
      delete process.env.GIT_AUTHOR_DATE;
      return hash;
    };
    const edit = (day, ...args) => dated(day, () => change(repo, ...args));
    const revert = (day, hash, reason) =>
      dated(day, () => {
        repo.git('revert', '--no-commit', hash);
        return repo.commit(`Revert an attempt\n\nThis reverts commit ${hash}.\n\n${reason}`);
      });
    const adr = (title, status, text) => `# ${title}\n\n## Status\n\n${status}\n\n## Decision\n\n${text}\n`;
    at.start = dated('2020-01-01', () =>
      repo.commit('wip', { 'src/net.js': `${RETRY}\n${REST}` }, '--amend', '--reset-author'),
    );
    dated('2020-02-01', () =>
      repo.commit('Record decisions', {
        'docs/adr/0001-forever.md': adr('1. Never give up', 'Accepted', '`retry` goes on until the gateway answers.'),
        'docs/adr/0003-redis.md': adr(
          '3. Keep a queue in Redis',
          'Rejected',
          'Redis would be one more server to operate.',
        ),
      }),
    );
    at.reason = edit(
      '2021-01-01',
      'Give up sooner\n\nThe gateway bans a client after four failures.\n\nSigned-off-by: T <t@example.com>',
      'src/net.js',
      '= 5',
      '= 3',
    );
    dated('2021-02-01', () =>
      repo.commit('Record the limit', {
        'docs/adr/0002-limit.md': adr('2. Limit attempts', 'Accepted\n\nSupersedes ADR 1', 'Callers fail fast.'),
      }),
    );
    at.tried = edit('2021-06-01', 'Widen the pool for throughput', 'src/net.js', '= 4', '= 64');
    at.revert = revert('2021-07-01', at.tried, 'The database ran out of connections.');
    at.guard = edit(
      '2021-08-01',
      'Skip empty lists',
      'src/net.js',
      '  return items',
      '  if (!items.length) return null;\n  return items',
    );
    at.unguard = revert('2021-09-01', at.guard, 'Callers expect a list.');
    at.format = dated('2022-01-01', () =>
      repo.commit('Tuesday', {
        'src/net.js': repo
          .read('src/net.js')
          .replaceAll(';', '')
          .replace(
            "('retrying', { attempts: attempts, task: task.name })",
            '("retrying", {\n    attempts: attempts,\n    task: task.name,\n  })',
          ),
      }),
    );
    at.rename = edit('2022-06-01', 'Wednesday', 'src/net.js', 'attempts', 'tries');
    at.move = dated('2023-01-01', () => {
      const [moved, ...rest] = repo.read('src/net.js').split('\n\n');
      return repo.commit('Thursday', { 'src/retry.js': `${moved}\n`, 'src/net.js': rest.join('\n\n') });
    });
  });

  test('the reasoned change comes first, past a move, a rename and a reformat', async () => {
    const { evidence, codes } = await ask(await repo.open(), { target: 'src/retry.js:2' });
    expect(evidence[0]).toMatchObject({
      commit: at.reason,
      date: expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
      quote: 'Give up sooner\n\nThe gateway bans a client after four failures.',
    });
    expect(evidence.filter(({ mechanical }) => mechanical).map(({ commit }) => commit)).toEqual([
      at.move,
      at.rename,
      at.format,
    ]);
    expect(codes).toEqual([]);
  });

  test('a commit is called mechanical only for the lines that were judged so', async () => {
    const { evidence } = await ask(await repo.open(), { target: 'src/retry.js#retry' });
    const aboutOf = (hash) => evidence.find(({ commit }) => commit === hash).about;
    expect(aboutOf(at.move)).toMatch(/, only moved it$/);
    expect(aboutOf(at.rename)).toMatch(/, in 3 of \d+ lines, only changed a name$/);
  });

  test('a line that a formatter split off belongs to the commit that wrote the statement', async () => {
    const { commits } = await ask(await repo.open(), { target: lineOf(repo, 'src/retry.js', 'task.name') });
    expect(commits[0]).toBe(at.start);
  });

  test('a superseded record is marked, and stands below the one that replaced it', async () => {
    const { evidence } = await ask(await repo.open(), { target: 'retry' });
    const [current, old] = evidence.filter(({ kind }) => kind === 'design');
    expect(current).toMatchObject({ ref: 'docs/adr/0002-limit.md:11', quote: 'Callers fail fast.' });
    expect(old).toMatchObject({
      outdated: true,
      about: expect.stringContaining('SUPERSEDED by docs/adr/0002-limit.md'),
    });
  });

  test('a revert tells what was tried, also where it only took lines away', async () => {
    const lore = await repo.open();
    const line = await ask(lore, { target: lineOf(repo, 'src/net.js', 'size =') });
    expect(line.commits.slice(0, 3)).toEqual([at.revert, at.tried, at.start]);
    expect(line.evidence[0].quote).toContain('ran out of connections');
    expect(line.evidence[1]).toMatchObject({ outdated: true, about: expect.stringContaining('reverted by') });
    expect((await ask(lore, { target: 'src/net.js#shuffle' })).commits).toEqual(
      expect.arrayContaining([at.unguard, at.guard]),
    );
  });

  test('a question alone finds a rejected alternative, a reverted one, or nothing', async () => {
    const lore = await repo.open();
    expect((await ask(lore, { question: 'why do we not use Redis?' })).evidence[0]).toMatchObject({
      quote: 'Redis would be one more server to operate.',
      about: expect.stringContaining('REJECTED'),
    });
    expect((await ask(lore, { target: 'why not widen the pool' })).commits.slice(0, 2)).toEqual([at.revert, at.tried]);
    expect((await ask(lore, { question: 'why is the invoice printed in landscape' })).evidence).toEqual([]);
    expect(await ask(lore, { question: 'why are items reversed' })).toMatchObject({
      subjects: [{ text: 'return items.reverse()' }],
    });
  });

  test('a question steers the ranking', async () => {
    const lore = await repo.open();
    expect((await ask(lore, { target: 'src/net.js' })).commits[0]).toBe(at.start);
    expect((await ask(lore, { target: 'src/net.js', question: 'database connections' })).commits[0]).toBe(at.revert);
  });

  test('unexplained code says so', async () => {
    const { commits, codes } = await ask(await repo.open(), { target: lineOf(repo, 'src/net.js', 'reverse') });
    expect([commits[0], codes]).toEqual([at.start, ['no-reason']]);
  });

  test('asOf leaves out what came later, and reads the records as they stood', async () => {
    const lore = await repo.open();
    const { evidence, commits } = await ask(lore, { target: 'retry', asOf: '2020' });
    expect(commits.filter(Boolean)).toEqual([at.start]);
    expect(evidence[1].about).toMatch(/accepted, since then SUPERSEDED/);
    expect((await ask(lore, { target: 'src/retry.js:2', asOf: '2021-01-01' })).commits[0]).toBe(at.reason);
    expect((await ask(lore, { target: 'src/retry.js:2', asOf: '2020-12-31' })).commits[0]).toBe(at.start);
    expect(await ask(lore, { target: 'src/retry.js:2', asOf: '2019' })).toMatchObject({
      evidence: [],
      codes: ['not-yet'],
    });
    for (const asOf of ['2021-02-30', 'last week', '--output=x'])
      await expect(lore.why({ target: 'retry', asOf })).rejects.toThrow(/date/);
  });

  test('a shallow clone says that the origin may be earlier', async () => {
    const root = join(tempFolder(), 'shallow');
    execFileSync('git', ['clone', '--quiet', '--depth=1', pathToFileURL(repo.root).href, root]);
    const { evidence, codes } = await ask(await repoAt(root).open(), { target: 'src/retry.js:2' });
    expect(evidence[0].about).toContain('may be earlier');
    expect(codes).toContain('shallow-clone');
  });

  test('a root below the top gives the same story', async () => {
    const lore = await repoAt(join(repo.root, 'src')).open();
    expect((await ask(lore, { target: 'retry.js:2' })).evidence[0]).toMatchObject({
      commit: at.reason,
      about: expect.stringMatching(/ in net.js$/),
    });
  });

  test('the text quotes the message under its reference', async () => {
    const { stdout } = await repo.cli(['why', 'src/retry.js:2']);
    expect(stdout).toContain(
      `commit:${at.reason.slice(0, 8)}  2021-01-01 Test, changed it in src/net.js\n> Give up sooner\n>\n> The gateway`,
    );
  });
});

test('a small change of meaning is never taken for a mechanical one', async () => {
  const path = 'a.js';
  const repo = createRepo({
    [path]:
      'function f(row) {\n  const cells = row.split(",");\n\n  const total = base + extra * rate;\n\n  const digest = sha1(row);\n  close(file);\n  log(row);\n  log(cells);\n  flush(file);\n}\n',
  });
  const expected = {
    split: change(repo, 'Read exports from Excel', path, '","', '";"'),
    total: change(repo, 'Charge for both', path, 'base + extra', '(base + extra)'),
    digest: change(repo, 'Stronger', path, 'sha1', 'sha256'),
    close: repo.commit('Move close after flush', {
      [path]: repo.read(path).replace('  close(file);\n', '').replace('}\n', '  close(file);\n}\n'),
    }),
    'let again': change(repo, 'Again', path, '}\n', '  // let again\n  const total = (base + extra) * rate;\n}\n'),
  };
  const lore = await repo.open();
  for (const [text, hash] of Object.entries(expected))
    expect((await lore.why({ target: lineOf(repo, path, text) })).evidence[0].commit, text).toBe(hash);
  // The copy has its own reason, although git's search for moves would name the original.
  expect((await lore.why({ target: `${path}:12` })).evidence[0].commit).toBe(expected['let again']);
});

test('.git-blame-ignore-revs counts, however it was saved', async () => {
  const repo = createRepo({ 'a.js': 'var limit = 10;\n' });
  const start = repo.git('rev-parse', 'HEAD');
  const listed = change(repo, 'Monday', 'a.js', 'var', 'const');
  const lore = await repo.open();
  expect((await ask(lore, { target: 'a.js:1' })).commits).toEqual([listed, start]);
  repo.write({
    '.git-blame-ignore-revs': `\uFEFF${listed.toUpperCase()} # style\r\n\r\n${'1'.repeat(40)}\r\nnot a hash\r\n`,
  });
  expect((await ask(lore, { target: 'a.js:1' })).commits).toEqual([start, listed]);
  expect((await lore.git({ action: 'blame', path: 'a.js' })).commits[0].hash).toBe(start);
});

test('uncommitted lines say so, and the lines around them keep their story', async () => {
  const repo = createRepo({ 'a.js': 'const first = "one of the lines";\nconst limit = 10;\n' });
  const reason = change(repo, 'Raise the limit', 'a.js', '10', '20');
  const lore = await repo.open();
  const story = async (target) => {
    const { commits, codes } = await ask(lore, { target });
    return [commits[0], codes.includes('uncommitted')];
  };
  repo.write({ 'a.js': `\uFEFFstart();\n${repo.read('a.js')}`.replaceAll('\n', '\r\n') });
  expect([await story('a.js:1'), await story('a.js:3')]).toEqual([
    [undefined, true],
    [reason, false],
  ]);
  repo.write({ 'a.js': repo.read('a.js').replace('20', '30') });
  expect(await story('a.js:3')).toEqual([reason, true]);
  repo.git('checkout', 'a.js');
  renameSync(join(repo.root, 'a.js'), join(repo.root, 'b.js'));
  expect(await story('b.js:2')).toEqual([reason, false]);
});

test('one story: the commit, its pull request, the review, the issue, the record, then what came before', async () => {
  const repo = createRepo({
    'pay.js': 'const attempts = 5;\n',
    'ARCHITECTURE.md': '# Shape\n\n`pay.js` alone calls the gateway.\n',
  });
  const start = repo.git('rev-parse', 'HEAD');
  const mergeCommit = change(repo, 'Lower the limit', 'pay.js', '5', '3');
  const review = comment('r1', 'Five would be friendlier, but each attempt must be billed.', {
    path: 'pay.js',
    line: 1,
    code: 'const attempts = 3;',
    thread: 'r1',
  });
  await seed(repo.root, [
    issue(1, 'Checkout is down', 'Checkout breaks for an hour because the gateway bans us.'),
    pull(
      2,
      'Lower the limit',
      'The gateway bans a client after four calls, so we stop at three.',
      { mergeCommit, closes: [1] },
      { comments: [review] },
    ),
  ]);
  const { evidence, codes } = await ask(await repo.open(), { target: 'pay.js:1' });
  const refs = evidence.map(({ ref }) => ref);
  const ref = (hash) => `commit:${hash.slice(0, 8)}`;
  expect([refs[0], refs.slice(1, 3).sort(), ...refs.slice(3)]).toEqual([
    ref(mergeCommit),
    ['comment:r1', 'pr:2'],
    'issue:1',
    'ARCHITECTURE.md:3',
    ref(start),
  ]);
  expect(codes).toEqual([]);
});

test('without git, design records still answer', async () => {
  const repo = createRepo(
    { 'lib/db.js': 'open();\n', 'DESIGN.md': '# Design\n\n`lib/db.js` is the only way to the database.\n' },
    { git: false },
  );
  expect(await ask(await repo.open(), { target: 'lib/db.js:1' })).toMatchObject({
    evidence: [{ ref: 'DESIGN.md:3' }],
    codes: ['no-history'],
  });
});

test('a passage that a record has since lost is cited by the commit that wrote it', async () => {
  const repo = createRepo({ 'lib/db.js': 'open();\n' });
  const wrote = repo.commit('Describe', {
    'DESIGN.md': '# Design\n\n![](lib/db.js)\n\n`lib/db.js` keeps one connection.\n',
  });
  change(repo, 'Update', 'DESIGN.md', 'one connection', 'a pool');
  const { evidence } = await ask(await repo.open(), { target: 'lib/db.js', asOf: wrote });
  expect(evidence.find(({ kind }) => kind === 'design')).toMatchObject({
    ref: `commit:${wrote.slice(0, 8)}`,
    quote: '`lib/db.js` keeps one connection.',
  });
});

test('a log of decisions gives each entry its own status', async () => {
  const repo = createRepo({
    'DECISIONS.md':
      '# Decisions\n\n## D1 Polling\n\nStatus: superseded by D2\n\nWorkers poll for jobs.\n\n## D2 Push\n\nStatus: accepted\n\nThe server pushes.\n',
  });
  expect(
    (await ask(await repo.open(), { question: 'why do workers poll' })).evidence.filter(
      ({ kind }) => kind === 'design',
    ),
  ).toMatchObject([{ quote: 'The server pushes.' }, { quote: 'Workers poll for jobs.', outdated: true }]);
});

test('an object that is missing becomes a gap', async () => {
  const repo = createRepo({ 'a.js': 'const limit = 10;\n' });
  const blob = repo.git('rev-parse', 'HEAD:a.js');
  const hash = change(repo, 'Raise the limit', 'a.js', '10', '20');
  repo.remove(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`);
  const lore = await repo.open();
  expect((await lore.why({ target: 'a.js:1' })).gaps.map(({ code }) => code)).toContain('missing-objects');
  expect(await lore.read({ targets: [`commit:${hash}`] })).toMatchObject({
    items: [{ text: expect.stringContaining('Raise the limit') }],
    gaps: [{ code: 'missing-objects' }],
  });
});

test('a call that was split and gained arguments was changed, and one that was only split was not', async () => {
  const source = (first, second) => `def save(response):\n    ${first}\n    log()\n    ${second}\n`;
  const repo = createRepo({ 'a.py': source('response.forget(name, path=path)', 'response.keep(name, age=age)') });
  const hash = repo.commit('Include secure when forgetting', {
    'a.py': source(
      'response.forget(\n        name, path=path, secure=secure\n    )',
      'response.keep(\n        name, age=age\n    )',
    ),
  });
  const lore = await repo.open();
  const about = async (text) =>
    (await ask(lore, { target: lineOf(repo, 'a.py', text) })).evidence.find(({ commit }) => commit === hash).about;
  expect(await about('.forget(')).toMatch(/, changed it$/);
  expect(await about('.keep(')).toMatch(/, only reformatted it$/);
});

test('a squashed branch that lists a revert is no revert', async () => {
  const repo = createRepo({ 'a.go': 'package a\n' });
  const message = `Bind twice (#7)\n\n* Use a key\n\n* Revert "Use a key"\n\nThis reverts commit ${'2c'.repeat(20)}.\n\n* Add tests`;
  repo.commit(message, { 'a.go': 'package a\n\nconst BodyKey = "body"\n' });
  expect((await ask(await repo.open(), { target: 'a.go:3' })).evidence[0].about).toMatch(/, added it$/);
});

test('a question gets the accepted record above the rejected one, and a record that opens with "Supersedes"', async () => {
  const record = (title, status, text) => `# ${title}\n\nStatus: ${status}\n\n${text}\n`;
  const repo = createRepo({
    'docs/adr/0001-redis.md': record('1. Keep the job queue in Redis', 'Rejected', 'It is one more server to operate.'),
    'docs/adr/0002-table.md': record('2. Keep jobs in a table', 'Accepted', 'Postgres can serve as a queue.'),
    'docs/adr/0003-floats.md': record('3. Prices as floats', 'Accepted', '`addPrices` sums floats.'),
    'docs/adr/0004-cents.md': record('4. Whole cents', 'Accepted', 'Supersedes ADR 3, since floats lose money.'),
    'docs/adr/0005-logs.md': record('5. Plain logs', 'Accepted', 'People read them.'),
    'a.js': 'export function addPrices() {}\n',
  });
  const lore = await repo.open();
  const cited = async (input) =>
    (await ask(lore, input)).evidence.filter(({ kind }) => kind === 'design').map(({ ref }) => ref.slice(9));
  expect(await cited({ question: 'why is the queue not in Redis?' })).toEqual(['0002-table.md:5', '0001-redis.md:5']);
  expect(await cited({ target: 'addPrices' })).toEqual(['0004-cents.md:5', '0003-floats.md:5']);
  expect((await cited({ question: 'why whole cents?' }))[0]).toBe('0004-cents.md:5');
});

test('asOf shows the line as it was, and commits of one day come by their time', async () => {
  const source = (low, high) => `export function limits() {\n  const low = ${low};\n  const high = ${high};\n}\n`;
  const repo = createRepo({ 'a.js': source(1, 2) });
  const start = repo.git('rev-parse', 'HEAD');
  const at = (hour, text) => repo.commit('Adjust', { 'a.js': text }, `--date=2030-01-01T${hour}:00:00Z`);
  const [morning, evening] = [at('08', source(3, 2)), at('20', source(3, 4))];
  const lore = await repo.open();
  expect((await ask(lore, { target: 'a.js:2', asOf: start })).subjects).toEqual([
    { ref: 'a.js:2', text: 'const low = 1;' },
  ]);
  expect((await ask(lore, { target: 'a.js:2-3' })).commits.slice(0, 2)).toEqual([evening, morning]);
});

test('a Python line shows the commit that only indented it, and a line between braces does not', async () => {
  const repo = createRepo({
    'a.py': 'def drain(items):\n    for item in items:\n        send(item)\n    flush()\n',
    'a.js': 'function drain() {\nflush();\n}\n',
  });
  const start = repo.git('rev-parse', 'HEAD');
  const indented = change(repo, 'Flush after each item', 'a.py', '    flush()', '        flush()');
  change(repo, 'Indent', 'a.js', 'flush()', '  flush()');
  const lore = await repo.open();
  const { commits, evidence } = await ask(lore, { target: 'a.py:4' });
  expect(commits).toEqual([start, indented]);
  expect(evidence[1].about).toContain('changed its indentation');
  expect((await ask(lore, { target: 'a.py:3' })).commits).toEqual([start]);
  expect((await ask(lore, { target: 'a.js:2' })).commits).toEqual([start]);
});

test('a range of Python and a line of YAML show the commit that only indented them', async () => {
  const repo = createRepo({
    'a.py': 'def drain(items):\n    for item in items:\n        send(item)\n    flush()\n',
    'ci.yml': 'deploy:\n  script: ship\nretries: 3\n',
  });
  const start = repo.git('rev-parse', 'HEAD');
  const flushed = change(repo, 'Flush after each item', 'a.py', '    flush()', '        flush()');
  const nested = change(repo, 'Retry only the deployment', 'ci.yml', 'retries', '  retries');
  const lore = await repo.open();
  const { commits, evidence } = await ask(lore, { target: 'a.py#drain' });
  expect(commits).toEqual([start, flushed]);
  expect(evidence[1].about).toContain('changed the indentation or spacing of 1 of 4 lines');
  expect((await ask(lore, { target: 'a.py:1-3' })).commits).toEqual([start]);
  for (const target of ['ci.yml:3', 'ci.yml:1-3'])
    expect((await ask(lore, { target })).commits).toEqual([start, nested]);
});
