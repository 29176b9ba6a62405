// Measures quality, speed, memory and tokens beside codegraph, in one run.
import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { Command, InvalidArgumentError } from 'commander';
import { checkout } from './checkout.mjs';
import { codegraph } from './compare/codegraph.mjs';
import { codelore } from './compare/codelore.mjs';
import { branch, cold, vectors, worktree } from './compare/indexing.mjs';
import { measureQuality, SETS } from './compare/quality.mjs';
import { edit, first, fresh, command as oneShot, startup, sweep, text, warm } from './compare/serving.mjs';

const COSTS = { cold, vectors, first, warm, sweep, command: oneShot, startup, edit, branch, worktree, text, fresh };
// `edit` comes last, since the peer's graph is a little worse after a `sync` than after a fresh index.
const MEASURES = [...Object.keys({ ...COSTS, ...SETS }).filter((name) => name !== 'edit'), 'edit'];
const WITHOUT_PEER = ['sweep', 'command', 'branch', 'worktree', 'text', 'fresh'];

function parseMeasures(list) {
  const chosen = list.split(',');
  if (chosen.every((name) => MEASURES.includes(name))) return chosen;
  throw new InvalidArgumentError(`Choose from ${MEASURES.join(', ')}.`);
}

function parseRuns(number) {
  if (/^[1-9]\d*$/.test(number)) return Number(number);
  throw new InvalidArgumentError('It must be 1 or more.');
}

const command = new Command('npm run bench --')
  .argument('[names...]', 'Repositories in the corpora folder (default: hono for costs, all with labels for quality)')
  .requiredOption('--corpora <folder>', 'Holds a clone of each repository under its short name; they are only read')
  .option('--only <measures>', `With commas: ${MEASURES.join(', ')}`, parseMeasures)
  .option('--evals <folder>', 'Holds the sets issues/ and semble/')
  .option('--peer <folder>', 'Where codegraph is installed (default: install it into a temporary folder)')
  .option('--no-peer', 'Measure codelore alone')
  .option('--model <folder>', 'A copy of the embedding model (default: download it)')
  .option('--no-vectors', 'Rank by words alone')
  .option('--runs <n>', 'Repeats of each timing, of which the median counts', parseRuns, 3)
  .option('--misses', 'Print each labelled question that codelore got wrong')
  .option('--json <file>', 'Also write the figures to this file')
  .parse();
const options = command.opts();

const isPossible = (name) => (name === 'vectors' ? options.vectors : !SETS[name]?.external || options.evals);
const measures = MEASURES.filter((name) => options.only?.includes(name) ?? isPossible(name));
if (!measures.every(isPossible)) command.error('issues and semble need --evals, and vectors excludes --no-vectors.');

const figures = [];
const shown = (number) => (Number.isInteger(number) || number >= 1000 ? number.toFixed(0) : number.toPrecision(3));

function report(repository, measure, value, reference, { against = 'codegraph', isShare = false } = {}) {
  const ratio = isShare || reference === undefined ? undefined : value / reference;
  figures.push({ repository, measure, value, ...(reference !== undefined && { against, reference, ratio }) });
  const beside =
    reference === undefined ? '' : `  ${against} ${shown(reference)}${ratio ? `, ratio ${ratio.toFixed(3)}` : ''}`;
  console.log(`${repository.padEnd(12)}${measure.padEnd(56)}${shown(value).padStart(8)}${beside}`);
  if (options.json) writeFileSync(options.json, `${JSON.stringify(figures, null, 2)}\n`);
}

/** The peer writes into its checkout, so each tool has its own, kept from one measure to the next. */
const roots = new Map();
function rootFor(tool, name) {
  const key = `${tool.name} ${name}`;
  if (!roots.has(key)) roots.set(key, checkout(options.corpora, name));
  return roots.get(key);
}

const needsPeer = options.peer !== false && measures.some((name) => !WITHOUT_PEER.includes(name));
const peer = needsPeer ? codegraph(options.peer) : undefined;
const bench = { ...options, names: command.args, ours: codelore(options), peer, rootFor, report };

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}`);
for (const measure of measures) {
  try {
    if (SETS[measure]) await measureQuality(measure, bench);
    else for (const name of bench.names.length > 0 ? bench.names : ['hono']) await COSTS[measure](name, bench);
  } catch (error) {
    console.error(`${measure} failed: ${error.message}`);
    process.exitCode = 1;
  }
}
// A measure that failed may have left a server running; it ends with its input.
process.exit();
