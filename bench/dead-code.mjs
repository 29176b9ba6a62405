// Dead code, both ways: how many of a seeded sample of findings are truly unused, and how many planted functions are found.
// node bench/dead-code.mjs --corpora DIR [--seed N] [--only sample|planted|Rails|Django|Laravel]      Needs a build.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { checkout, scratchFolder } from './checkout.mjs';

const SAMPLE = 30;
const WANTED = 27;
const MAIN = ['hono', 'flask', 'gin', 'gson'];
/** They fill the sample, in this order, since the first four hold little dead code. */
const FURTHER = ['vite', 'ripgrep', 'sympy'];

const labelled = (name) => JSON.parse(readFileSync(new URL(`labels/dead-code/${name}.json`, import.meta.url), 'utf8'));
/** Model-labelled by reading the code: for each finding of the sample, whether it is unused, and why. */
const libraries = labelled('sample');
/** The same for the server's code of applications on which no rule was tuned, pooled by framework. */
const applications = labelled('applications');
const text = { type: 'string' };
const { values } = parseArgs({ options: { corpora: text, only: text, seed: text } });
if (!values.corpora) throw new Error(`Give --corpora, a folder with clones of ${[...MAIN, ...FURTHER].join(', ')}.`);
process.env.CODELORE_HOME = scratchFolder('home');
process.env.CODELORE_OFFLINE = '1';
const { open } = await import('../dist/js/index.js');

async function findingsIn(root) {
  const lore = await open(root);
  const { findings } = await lore.analyze({ report: 'dead-code', limit: 10_000 });
  await lore.close();
  return findings;
}

/** Draws from each group of repositories in turn, until the sample is full. */
async function sample(labels, groups, ending = '') {
  const { verdicts } = labels;
  const seed = values.seed ?? labels.seed;
  const rank = (id) => createHash('sha256').update(`${seed} ${id}`).digest('hex');
  const drawn = [];
  for (const names of groups) {
    const ids = [];
    for (const name of drawn.length < SAMPLE ? names : []) {
      const findings = (await findingsIn(checkout(values.corpora, name))).filter(({ path }) => path.endsWith(ending));
      console.log(`${name}: ${findings.length} findings`);
      ids.push(...findings.map(({ ref }) => `${name} ${ref}`));
    }
    drawn.push(...ids.sort((a, b) => rank(a).localeCompare(rank(b))).slice(0, SAMPLE - drawn.length));
  }
  const doubted = drawn.filter((id) => !verdicts[id]?.unused);
  for (const id of doubted) console.log(`  ${id}: ${verdicts[id]?.why ?? 'no label yet'}`);
  console.log(`Truly unused: ${drawn.length - doubted.length} of ${drawn.length} (seed ${seed})`);
  return drawn.length - doubted.length;
}

/** A plant goes before the first line that holds `before`, or else at the end of its file. */
function plant(root, { path, before, code }) {
  const lines = readFileSync(join(root, path), 'utf8').split('\n');
  const at = before ? lines.findIndex((line) => line.includes(before)) : lines.length;
  if (at < 0) throw new Error(`${path} does not hold ${before}`);
  lines.splice(at, 0, code, '');
  writeFileSync(join(root, path), lines.join('\n'));
}

async function planted() {
  let [found, total] = [0, 0];
  for (const [name, plants] of Object.entries(labelled('planted'))) {
    const root = checkout(values.corpora, name);
    for (const one of plants) plant(root, one);
    const refs = new Set((await findingsIn(root)).map(({ ref }) => ref));
    const missed = plants.filter(({ path, symbol }) => !refs.has(`${path}#${symbol}`));
    for (const { path, symbol } of missed) console.log(`  missed: ${name} ${path}#${symbol}`);
    found += plants.length - missed.length;
    total += plants.length;
  }
  console.log(`Planted and found: ${found} of ${total}`);
  return found;
}

const measures = { sample: () => sample(libraries, [MAIN, ...FURTHER.map((name) => [name])]), planted };
for (const [name, { repositories, ending }] of Object.entries(applications.pools))
  measures[name] = () => sample(applications, [repositories], ending);
// The applications are measured only on request, since they need further clones.
for (const [name, measure] of Object.entries(measures))
  if ((values.only ? name === values.only : !(name in applications.pools)) && (await measure()) < WANTED)
    process.exitCode = 1;
