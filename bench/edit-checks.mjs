// Measures the checks of `edit` with dry runs: how many planted errors they find, and what they say of real commits.
// node bench/edit-checks.mjs --corpora DIR [--only planted,commits] [--repository NAME] [--seed 1] [--commits 200] [--skip 0]
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { open } from '../dist/js/index.js';
import { checkout, git, moveTo, scratchFolder } from './checkout.mjs';
import { LANGUAGES, possibleErrors } from './planted-errors.mjs';

const { values: options } = parseArgs({
  options: {
    corpora: { type: 'string' },
    only: { type: 'string', default: 'planted,commits' },
    repository: { type: 'string' },
    seed: { type: 'string', default: '1' },
    commits: { type: 'string', default: '200' },
    skip: { type: 'string', default: '0' },
  },
});
if (!options.corpora) throw new Error('Give --corpora DIR, a folder with clones of hono, flask, gin and ripgrep.');
process.env.CODELORE_HOME = scratchFolder('home');
process.env.CODELORE_OFFLINE = '1';

const PLANTED = 30;
const CODE = ['*.ts', '*.tsx', '*.js', '*.vue', '*.py', '*.go', '*.rs'];
const BINARY = ['png', 'jpg', 'gif', 'ico', 'webp', 'lockb', 'gz', 'zip', 'woff2'].map((ending) => `:!*.${ending}`);

function randomNumbers(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const isOfFourKinds = ({ check, text }) =>
  /^(?:names|members|fields)$/.test(check) || text.includes('without importing');

async function dryRun(lore, changes) {
  await lore.index({ vectors: false });
  const result = await lore.edit({ changes, dryRun: true, allowSyntaxErrors: true });
  if (result.gaps.some(({ code }) => code === 'indexing')) throw new Error('The edit was not made with all checks.');
  return result;
}

/** The kinds take turns. */
async function planted(name, root, lore) {
  const language = LANGUAGES[name];
  const paths = git(root, 'ls-files')
    .split('\n')
    .filter((path) => language.files.test(path));
  const texts = new Map(paths.map((path) => [path, readFileSync(join(root, path), 'utf8')]));
  const kinds = Object.entries(possibleErrors(language, texts));
  const random = randomNumbers(Number(options.seed));
  const byKind = Object.fromEntries(
    kinds.map(([kind, { length }]) => [kind, { places: length, planted: 0, found: 0 }]),
  );
  for (let round = 0; round < PLANTED; round++) {
    const [kind, places] = kinds[round % kinds.length];
    const [error] = places.splice(random(places.length), 1);
    if (!error) throw new Error(`${name} has too few places for an error of the kind "${kind}".`);
    const { path, start, length, text, word = '' } = error;
    const old = texts.get(path);
    const { findings } = await dryRun(lore, [
      { op: 'write', path, text: old.slice(0, start) + text + old.slice(start + length) },
    ]);
    byKind[kind].planted++;
    if (findings.some((finding) => isOfFourKinds(finding) && finding.text.includes(word))) byKind[kind].found++;
    else console.log(`missed: ${kind} ${word} at ${path}:${old.slice(0, start).split('\n').length}`);
  }
  return { planted: PLANTED, found: Object.values(byKind).reduce((sum, { found }) => sum + found, 0), byKind };
}

/** The newest commits that change code, each on its parent's files. A finding is printed, since it may be true. */
async function commits(_name, root, lore) {
  const range = ['--no-merges', `--skip=${options.skip}`, `--max-count=${options.commits}`, 'HEAD'];
  const ids = git(root, 'rev-list', ...range, '--', ...CODE).split('\n');
  const counts = { commits: 0, refused: 0, withFindingOfFourKinds: 0, withAnyError: 0 };
  for (const id of ids.reverse()) {
    moveTo(root, `${id}^`);
    const text = execFileSync('git', ['diff', '-M', `${id}^`, id, '--', '.', ...BINARY], {
      cwd: root,
      encoding: 'utf8',
      maxBuffer: 1e9,
    });
    const result = await dryRun(lore, [{ op: 'patch', text }]).catch((error) => {
      if (error.name !== 'LoreError') throw error;
      console.log(`${id.slice(0, 8)} refused: ${error.message.slice(0, 160)}`);
      counts.refused++;
    });
    if (!result) continue;
    // `signatures` lists calls to look at, and claims no error.
    const errors = result.findings.filter(({ check }) => check !== 'signatures');
    for (const { check, ref, text } of [
      ...errors.filter(isOfFourKinds).slice(0, 5),
      ...errors.filter((one) => !isOfFourKinds(one)).slice(0, 3),
    ])
      console.log(`${id.slice(0, 8)} ${check}: ${ref} ${text}`);
    counts.commits++;
    counts.withFindingOfFourKinds += Number(errors.some(isOfFourKinds));
    counts.withAnyError += Number(errors.length > 0);
  }
  return counts;
}

for (const name of options.repository?.split(',') ?? Object.keys(LANGUAGES)) {
  const root = checkout(options.corpora, name);
  const lore = await open(root);
  for (const [part, measure] of Object.entries({ planted, commits }))
    if (options.only.includes(part)) console.log(part, name, JSON.stringify(await measure(name, root, lore)));
  await lore.close();
}
