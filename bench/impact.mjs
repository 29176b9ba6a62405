// Breaks seeded functions one at a time and runs the project's real tests. Where any test fails, does one of the
// first ten that `impact` names for the uncommitted change fail?
//   node bench/impact.mjs --corpora DIR [--work DIR] [--seed 1] [--count 40] [--break throw|return] [NAME...]
// The names are flask, flasky, healthchecks (which needs Python 3.12) and hono. Functions are listed by the language's
// own parser, not by codelore.
// It installs each project's test tools with pip or npm. `--work` keeps them, and every outcome, for the next run.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { checkout, git, scratchFolder } from './checkout.mjs';
import * as python from './impact/pytest.mjs';
import { hono } from './impact/vitest.mjs';

const SUITES = { ...python, hono };
const text = (fallback) => ({ type: 'string', default: fallback });
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { corpora: text(), work: text(), seed: text('1'), count: text('40'), break: text('throw') },
});
if (!options.corpora) throw new Error('Give --corpora DIR, a folder with a clone of each project.');
const work = resolve(options.work ?? scratchFolder());
mkdirSync(work, { recursive: true });
process.env.CODELORE_HOME = join(work, 'home');
process.env.CODELORE_OFFLINE = '1';
const { open } = await import('../dist/js/index.js');

function sample(items) {
  const keyOf = ({ path, offset }) => createHash('sha1').update(`${options.seed} ${path} ${offset}`).digest('hex');
  return items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .slice(0, Number(options.count))
    .map(({ item }) => item);
}

async function measure(name) {
  const [suite, root, saved] = [SUITES[name], join(work, name), join(work, `${name}.json`)];
  if (!existsSync(root)) renameSync(checkout(options.corpora, name), root);
  git(root, 'checkout', '--quiet', '--', '.');
  const known = existsSync(saved) ? JSON.parse(readFileSync(saved, 'utf8')) : {};
  const once = (key, run) => {
    if (key in known) return known[key];
    known[key] = run();
    writeFileSync(saved, JSON.stringify(known));
    return known[key];
  };
  once('installed', () => suite.install(root) ?? true);
  // A test that fails without any break tells nothing.
  const baseline = once('baseline', () => suite.run(root, {}));
  const isNew = (failure) => !baseline.failed.some(({ id }) => id === failure.id);
  console.log(`${name}: ${baseline.ran} tests, of which ${baseline.failed.length} fail unbroken`);

  const lore = await open(root);
  const tally = { hit: 0, miss: 0, unnoticed: 0 };
  for (const { path, line, name: label, offset, wrap } of sample(suite.functions(root))) {
    const original = readFileSync(join(root, path), 'utf8');
    const statement = wrap.replace('%', suite.breaks[options.break]);
    writeFileSync(join(root, path), original.slice(0, offset) + statement + original.slice(offset));
    const key = `${options.break} ${path}:${offset}`;
    const { tests } = await lore.impact({ limit: 10 });
    // The named tests run first, since one failure settles the case. A file that does not load fails all its tests.
    const named = tests.map((test) => `${test.path}:${test.line}`).sort();
    const failures =
      tests.length > 0 ? once(`${key} ${named}`, () => suite.run(root, { tests }).failed).filter(isNew) : [];
    const rank = tests.findIndex((test) =>
      failures.some((failure) => (failure.path ?? test.path) === test.path && suite.isFailureOf(failure, test)),
    );
    const rest = () => suite.run(root, { bail: baseline.failed.length + 1, related: { path, name: label } }).failed;
    const missed = rank >= 0 ? undefined : (failures[0] ?? once(`${key} rest`, rest).find(isNew));
    const outcome = rank >= 0 ? 'hit' : missed ? 'miss' : 'unnoticed';
    tally[outcome]++;
    console.log(
      `  ${outcome.padEnd(9)} ${rank >= 0 ? rank + 1 : '-'}  ${path}:${line} ${label}${missed ? `, by ${missed.id}` : ''}`,
    );
    writeFileSync(join(root, path), original);
  }
  await lore.close();
  const noticed = tally.hit + tally.miss;
  const share = ((100 * tally.hit) / noticed).toFixed(1);
  console.log(
    `${name}: a named test failed for ${tally.hit} of ${noticed} (${share}%); none failed for ${tally.unnoticed}`,
  );
}

for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) await measure(name);
