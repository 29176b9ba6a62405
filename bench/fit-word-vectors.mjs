// Learns src/engine/search/word-vectors.bin from the histories of repositories, with no labels.
//
// An example is a small commit's message and the code around one of its changes. In each batch of examples from one
// repository, a message has to pick its own code under a softmax of cosines. Leave out every repository that the
// weights are fitted or scored on, since the vectors would know its answers.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command } from 'commander';
import { inProject, loadSource } from './source.mjs';

const COMMITS = { read: 12_000, kept: 4000 };
/** A term gets a vector if this many repositories and examples have it. */
const LEAST = { repositories: 4, examples: 30 };
const [EPOCHS, BATCH, RATE] = [5, 256, 0.008];
/** Turns cosines into odds. */
const SHARPNESS = 6;

const CODE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|scala|cs|c|cc|cpp|h|hpp|rb|php|swift|dart|lua|exs?|heex|vue|svelte|astro|erb|haml|html|twig|hbs|ejs|tmpl|cshtml|razor|s?css|less)$/;
const NOT_PRODUCT =
  /(?:^|\/)(?:tests?|specs?|__tests__|e2e|docs?|examples?|migrat\w+|locales?|lang|i18n|vendor|dist)\/|[._-](?:test|spec|min)\.|(?:^|\/)test_/;
const HOUSEKEEPING =
  /^(?:chore|ci|docs?|style|build|tests?|revert|merge|bump|release|wip)\b|\b(?:typos?|lint\w*|translations?|clean ?up|deps|dependenc\w+|upgrade|review)\b/i;

const command = new Command('node bench/fit-word-vectors.mjs')
  .argument('<names...>', 'Repositories in the corpora folder, with their history')
  .requiredOption('--corpora <folder>', 'Holds a clone of each repository under its short name')
  .option('--write', 'Save the vectors')
  .parse();
const options = command.opts();
const { DIMENSIONS, queryBag, textBag, pathBag, parseQuery, termsOf, IDENTIFIER } = await loadSource(
  'engine/search/word-vectors',
  'engine/search/query',
  'engine/indexer/terms',
  'core/words',
);

let seed = 1;
function random() {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return seed / 2 ** 32;
}
const shuffled = (items) =>
  items
    .map((item) => [random(), item])
    .sort((a, b) => a[0] - b[0])
    .map(([, item]) => item);

function tally(terms, counts = new Map()) {
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

/** The subject and the first paragraph, without a conventional prefix, trailers, links or names. */
function requestIn(message) {
  const paragraphs = message.split('\n\n', 2).filter((text) => !/^(?:[\w-]+-(?:by|id):|\* |---)/im.test(text));
  return paragraphs
    .join(' ')
    .replace(/^(?:fix|feat|perf|refactor)(?:\(.*?\))?!?:|#\d+|https?:\S+|\S*@\S+/gi, '')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, 400);
}

/** For each changed file, up to four changes: the old lines and those around them, as counts of terms. */
function changesIn(patch, paths) {
  return patch.split('\ndiff --git a/').flatMap((diff) => {
    const path = diff.slice(0, diff.indexOf(' b/'));
    const hunks = paths.includes(path) && diff.length < 40_000 ? diff.split('\n@@ ').slice(1, 5) : [];
    return hunks.map((hunk) => {
      const old = hunk.split('\n', 90).filter((line) => /^[ -]/.test(line));
      const counts = tally(old.flatMap((line) => line.slice(0, 200).match(IDENTIFIER) ?? []).flatMap(termsOf));
      return { path, terms: Int32Array.from(counts.keys()), counts: Uint16Array.from(counts.values()) };
    });
  });
}

function examplesIn(name) {
  // A clone may lack a large file. What git printed before it met one is still of use.
  const records = (args, input) =>
    spawnSync('git', args, { cwd: resolve(options.corpora, name), input, maxBuffer: 1e9 })
      .stdout.toString()
      .split('\x1e')
      .slice(1);
  const log = ['log', `-n${COMMITS.read}`, '--no-merges', '--no-renames', '--name-only', '--format=%x1e%H%x1f%B%x1f'];
  const byRequest = new Map();
  for (const record of records(log)) {
    const [hash, message, names = ''] = record.split('\x1f');
    const changed = names.trim().split('\n');
    const paths = changed.filter((path) => CODE.test(path) && !NOT_PRODUCT.test(path));
    const request = requestIn(message);
    const isSmall = paths.length > 0 && paths.length <= 3 && changed.length <= 8;
    if (isSmall && request.split(' ').length >= 4 && !HOUSEKEEPING.test(message.split('\n')[0]))
      if (byRequest.size < COMMITS.kept) byRequest.set(request, [hash, { request, paths }]);
  }
  const commits = new Map(byRequest.values());
  const hashes = [...commits.keys()];
  const diff = ['diff-tree', '--stdin', '-p', '-U14', '--no-renames', '--diff-filter=M', '--format=%x1e%H'];
  const examples = [];
  for (let start = 0; start < hashes.length; start += 200) {
    const input = `${hashes.slice(start, start + 200).join('\n')}\n`;
    for (const patch of records([...diff, '--', ':!*.json', ':!*.lock', ':!*.po', ':!*.min.*', ':!*.map'], input)) {
      const { request, paths } = commits.get(patch.split('\n', 1)[0]) ?? { paths: [] };
      const changes = changesIn(patch, paths);
      if (changes.length > 0) examples.push({ query: queryBag(parseQuery(request)), changes });
    }
  }
  console.log(`${name}: ${examples.length} examples`);
  return examples;
}

function bagOf({ path, terms, counts }, hasVector) {
  const counted = Array.from(terms, (term, at) => [term, counts[at]]);
  return [...textBag(counted, hasVector), ...pathBag(path, hasVector)];
}

/** Each common term, and how many examples have it. */
function vocabularyOf(repositories) {
  const [inExamples, inRepositories] = [new Map(), new Map()];
  for (const examples of repositories) {
    const terms = examples.flatMap(({ query, changes }) =>
      [...query, ...bagOf(changes[0], () => true)].map(([term]) => term),
    );
    tally(terms, inExamples);
    tally(new Set(terms), inRepositories);
  }
  return [...inExamples].filter(
    ([term, count]) => count >= LEAST.examples && inRepositories.get(term) >= LEAST.repositories,
  );
}

function dot(a, b) {
  let sum = 0;
  for (let at = 0; at < DIMENSIONS; at++) sum += a[at] * b[at];
  return sum;
}

function addTo(sum, factor, vector) {
  for (let at = 0; at < DIMENSIONS; at++) sum[at] += factor * vector[at];
}

/** The vectors of all terms, for queries or for code, trained by RMSProp. */
class Vectors {
  constructor(rows, start) {
    this.rows = rows;
    this.values = start.slice();
    this.slopes = new Float32Array(start.length);
    this.meanSquares = new Float32Array(start.length);
    const byRow = (all) => Array.from(rows, (_, row) => all.subarray(row * DIMENSIONS, (row + 1) * DIMENSIONS));
    [this.valueRows, this.slopeRows] = [byRow(this.values), byRow(this.slopes)];
  }

  /** The bag's unit vector, and room for the slope of the loss along it. */
  encode(terms) {
    const bag = terms.filter(([term]) => this.rows.has(term)).map(([term, weight]) => [this.rows.get(term), weight]);
    const sum = new Float32Array(DIMENSIONS);
    for (const [row, weight] of bag) addTo(sum, weight, this.valueRows[row]);
    const length = Math.sqrt(dot(sum, sum)) + 1e-6;
    return { bag, length, unit: sum.map((value) => value / length), slope: new Float32Array(DIMENSIONS) };
  }

  learn(encoded, rate, step) {
    const { values, slopes, meanSquares } = this;
    for (const { bag, length, unit, slope } of encoded) {
      addTo(slope, -dot(slope, unit), unit);
      for (const [row, weight] of bag) addTo(this.slopeRows[row], weight / length, slope);
    }
    const correction = 1 - 0.99 ** step;
    for (let at = 0; at < values.length; at++) {
      meanSquares[at] = 0.99 * meanSquares[at] + 0.01 * slopes[at] ** 2;
      if (slopes[at]) values[at] -= (rate * slopes[at]) / (Math.sqrt(meanSquares[at] / correction) + 2e-5);
    }
    slopes.fill(0);
  }

  /** Only directions matter, so one scale serves all. The rare greatest values are cut. */
  toBytes() {
    const greatest = this.values.map(Math.abs).sort()[Math.floor(0.9999 * this.values.length)];
    return Int8Array.from(this.values, (value) => Math.max(-127, Math.min(127, Math.round((127 * value) / greatest))));
  }
}

/** Adds the slopes of one batch, and gives the number of messages that picked their own code. */
function compare(queries, codes, paths) {
  let right = 0;
  for (const [own, query] of queries.entries()) {
    // Another change to the same file is no wrong answer.
    const odds = codes.map(({ unit }, at) =>
      at !== own && paths[at] === paths[own] ? 0 : Math.exp(SHARPNESS * dot(query.unit, unit)),
    );
    const total = odds.reduce((sum, one) => sum + one);
    // A message that says nothing about its code cannot be learned, so it counts less.
    const weight = (SHARPNESS / BATCH) * (odds[own] / (odds[own] + 0.001 * total));
    for (const [at, code] of codes.entries()) {
      const excess = weight * (odds[at] / total - Number(at === own));
      addTo(query.slope, excess, code.unit);
      addTo(code.slope, excess, query.unit);
    }
    right += Number(odds[own] === Math.max(...odds));
  }
  return right;
}

const repositories = command.args.map(examplesIn);
const vocabulary = vocabularyOf(repositories);
const rows = new Map(vocabulary.map(([term], row) => [term, row]));
const total = repositories.flat().length;
// Both sides start from the same random vectors, longer for rarer terms, so at first a word matches itself.
const start = Float32Array.from({ length: rows.size * DIMENSIONS }, (_, at) => {
  const rarity = Math.max(0.3, Math.log(total / vocabulary[Math.floor(at / DIMENSIONS)][1]));
  return ((random() < 0.5 ? -0.06 : 0.06) * rarity) / Math.sqrt(DIMENSIONS);
});
const [inQuery, inCode] = [new Vectors(rows, start), new Vectors(rows, start)];
console.log(`${total} examples, ${rows.size} terms`);

for (let epoch = 0, step = 1; epoch < EPOCHS; epoch++) {
  const batches = repositories
    .map(shuffled)
    .flatMap((examples) =>
      Array.from({ length: Math.round(examples.length / BATCH) }, (_, at) =>
        examples.slice(at * BATCH, (at + 1) * BATCH),
      ),
    );
  let right = 0;
  for (const [index, batch] of shuffled(batches).entries()) {
    const changes = batch.map((example) => example.changes[Math.floor(random() * example.changes.length)]);
    const queries = batch.map(({ query }) => inQuery.encode(query));
    const codes = changes.map((change) => inCode.encode(bagOf(change, (term) => rows.has(term))));
    right += compare(
      queries,
      codes,
      changes.map(({ path }) => path),
    );
    const rate = RATE * (1 - (epoch + index / batches.length) / EPOCHS);
    inQuery.learn(queries, rate, step);
    inCode.learn(codes, rate, step++);
  }
  console.log(`Pass ${epoch + 1}: ${((100 * right) / batches.flat().length).toFixed(1)}% of messages pick their code`);
}

const parts = [Int32Array.from(rows.keys()), inQuery.toBytes(), inCode.toBytes()];
if (options.write)
  writeFileSync(
    inProject('src/engine/search/word-vectors.bin'),
    Buffer.concat(parts.map(({ buffer }) => new Uint8Array(buffer))),
  );
