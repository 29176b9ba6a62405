// Ties memories to 100 functions at an old commit, moves 200 commits on, and counts those that are shown rightly.
// node bench/memory.mjs --corpora DIR [--skip N] [--all] [--misses]      Needs python3 and a build.
import { createHash } from 'node:crypto';
import { parseArgs } from 'node:util';
import { open } from '../dist/js/index.js';
import { checkout, git, moveTo, scratchFolder } from './checkout.mjs';
import { fatesBetween } from './memory/truth.mjs';

const FATES = ['unchanged', 'changed', 'moved', 'gone'];
const [COMMITS, STEP, FUNCTIONS, LEAST] = [200, 50, 100, 15];
const { values } = parseArgs({
  options: {
    corpora: { type: 'string' },
    // Passes over this many suitable stretches of history, for a second sample.
    skip: { type: 'string', default: '0' },
    // Every function with a clear fate, not 100.
    all: { type: 'boolean' },
    misses: { type: 'boolean' },
  },
});
if (!values.corpora) throw new Error('Give --corpora, a folder with clones of flask and hono.');
process.env.CODELORE_HOME = scratchFolder('home');

/** The latest stretch of the main line that has enough of each fate. Only the ground truth chooses it. */
function stretchIn(root) {
  const line = git(root, 'rev-list', '--first-parent', 'HEAD').split('\n');
  let skip = Number(values.skip);
  for (let end = 0; end + COMMITS < line.length; end += STEP) {
    const [from, to] = [line[end + COMMITS], line[end]];
    const fates = fatesBetween(root, from, to);
    if (FATES.some((fate) => fates.filter((found) => found.fate === fate).length < LEAST)) continue;
    if (skip-- === 0) return { from, to, fates };
    end += COMMITS - STEP;
  }
  throw new Error(`${root} has no such stretch with ${LEAST} functions of each fate.`);
}

/** The fates take turns. Of the unchanged, the hard ones come first: those with new comments or formatting. */
function sampleOf(fates) {
  const order = ({ ref, fate, retouched }) =>
    `${fate === 'unchanged' && !retouched}${createHash('sha1').update(ref).digest('hex')}`;
  return FATES.flatMap((fate) =>
    fates
      .filter((found) => found.fate === fate)
      .sort((a, b) => order(a).localeCompare(order(b)))
      .map((found, rank) => ({ ...found, rank })),
  )
    .sort((a, b) => a.rank - b.rank)
    .slice(0, values.all ? undefined : FUNCTIONS);
}

/** Right means the right place and the right flag. */
function isRight({ fate, now, stale }, memory) {
  if (!memory) return false;
  const [{ state, ref }] = memory.about;
  return fate === 'gone' ? state === 'gone' : ref === now && state === (stale ? 'changed' : 'unchanged');
}

for (const name of ['flask', 'hono']) {
  const root = checkout(values.corpora, name);
  const { from, to, fates } = stretchIn(root);
  const sample = sampleOf(fates);
  moveTo(root, from);
  const lore = await open(root, { offline: true });
  for (const tied of sample) {
    tied.id = (await lore.remember({ text: `About ${tied.ref}`, about: [tied.ref] }).catch(() => undefined))?.id;
  }
  moveTo(root, to);
  const shown = new Map((await lore.memory({ limit: 10_000 })).memories.map((memory) => [memory.id, memory]));
  await lore.close();

  const unclear = fates.filter(({ fate }) => fate === 'unclear').length;
  console.log(
    `${name} ${from.slice(0, 8)}..${to.slice(0, 8)}: ${sample.length} of ${fates.length} functions (${unclear} unclear, left out)`,
  );
  for (const fate of FATES) {
    const cases = sample.filter((tied) => tied.fate === fate);
    const misses = cases.filter((tied) => !isRight(tied, shown.get(tied.id)));
    const retouched =
      fate === 'unchanged' ? ` (${cases.filter((tied) => tied.retouched).length} with new comments or formatting)` : '';
    console.log(`  ${fate.padEnd(10)}${cases.length - misses.length} of ${cases.length}${retouched}`);
    if (misses.length > cases.length / 10) process.exitCode = 1;
    for (const miss of values.misses ? misses : []) {
      console.log(
        `    ${miss.ref}: wanted ${miss.now ?? 'gone'}${miss.stale ? ' changed' : ''}, got ${JSON.stringify(shown.get(miss.id)?.about)}`,
      );
    }
  }
}
