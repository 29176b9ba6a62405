// Fits the ranking's weights to labelled questions, and shows what each weight is worth in each repository.
//
// Each question is searched once. A hit's score is linear in the weights, so `explain` gives all that is needed to score
// it again under others. That leaves out the effect of the weights on which files become candidates at all, so
// confirm new weights with `npm run bench`.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { checkout } from './checkout.mjs';
import { codelore } from './compare/codelore.mjs';

const WEIGHTS_FILE = new URL('../src/engine/search/weights.json', import.meta.url);
const LABELS = ['search', 'search-more'].map((set) => fileURLToPath(new URL(`labels/${set}`, import.meta.url)));
/** Turns differences of score into odds. */
const SHARPNESS = 8;
/** Holds a weight near its present value unless the questions speak against it. */
const PULL = 1;

const command = new Command('node bench/fit-weights.mjs')
  .argument('<names...>', 'Labelled repositories in the corpora folder')
  .requiredOption('--corpora <folder>', 'Holds a clone of each repository under its short name')
  .option('--labels <folders...>', 'Further folders of <name>.jsonl, with `query`, `files` and perhaps `commit`', [])
  .option('--model <folder>', 'A copy of the embedding model (default: download it)')
  .option('--home <folder>', 'A CODELORE_HOME that keeps the vectors between runs')
  .option('--write', 'Save the fitted weights')
  .parse();
const options = command.opts();
const current = JSON.parse(readFileSync(WEIGHTS_FILE, 'utf8'));
/** These order the passages within a file, which labels that name files cannot judge. */
const WITHIN_FILE = ['in a function', 'length', 'name'];
const signals = Object.keys(current).filter((signal) => !WITHIN_FILE.includes(signal));
const start = signals.map((signal) => current[signal]);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** For each question, the best hit of each file: its unweighted signals, its exact-match bonus and its prior. */
async function collect(tool, name) {
  const rows = [...LABELS, ...options.labels]
    .flatMap((folder) => readdirSync(folder).flatMap((file) => (parse(file).name === name ? join(folder, file) : [])))
    .flatMap((file) => readFileSync(file, 'utf8').trim().split('\n'))
    .map((line) => JSON.parse(line));
  if (rows.length === 0) command.error(`${name} has no labels.`);
  const questions = [];
  for (const commit of new Set(rows.map((row) => row.commit))) {
    const { lore, close } = await tool.open(checkout(options.corpora, name, commit));
    for (const { query, files } of rows.filter((row) => row.commit === commit)) {
      const { hits } = await lore.search({ query, limit: 100, explain: true });
      const best = hits.filter((hit, index) => hits.findIndex(({ path }) => path === hit.path) === index);
      questions.push(
        best.map(({ path, score = 0, explanation = {} }) => {
          const prior = Number(/^x(.*)/.exec(Object.values(explanation).at(-1))?.[1] ?? 1);
          const shares = signals.map((signal) => explanation[signal] ?? 0);
          const values = shares.map((share, index) => share / start[index]);
          return { isRight: files.includes(path), prior, values, bonus: score / prior - sum(shares) };
        }),
      );
    }
    await close();
  }
  return questions;
}

const scoreOf = ({ prior, values, bonus }, weights) =>
  prior * (bonus + sum(values.map((value, index) => value * weights[index])));

function meanReciprocalRank(questions, weights) {
  const rankIn = (hits) =>
    hits.toSorted((a, b) => scoreOf(b, weights) - scoreOf(a, weights)).findIndex(({ isRight }) => isRight) + 1;
  return sum(questions.map((hits) => 1 / (rankIn(hits) || Number.POSITIVE_INFINITY))) / questions.length;
}

/** Gradient descent on the log-likelihood of the right files under a softmax of the scores. */
function fit(questions) {
  const answerable = questions.filter((hits) => hits.some(({ isRight }) => isRight));
  let weights = start;
  for (let step = 0; step < 200; step++) {
    const slopes = weights.map((weight, index) => PULL * (weight - start[index]));
    for (const hits of answerable) {
      const odds = hits.map((hit) => Math.exp(SHARPNESS * scoreOf(hit, weights)));
      const [all, right] = [sum(odds), sum(odds.filter((_, at) => hits[at].isRight))];
      for (const [at, { isRight, prior, values }] of hits.entries()) {
        const excess = (SHARPNESS * prior * (odds[at] / all - (isRight ? odds[at] / right : 0))) / answerable.length;
        for (const [index, value] of values.entries()) slopes[index] += excess * value;
      }
    }
    weights = weights.map((weight, index) => weight - 0.05 * slopes[index]);
  }
  // Thresholds elsewhere in the ranking assume the present scale.
  const scale = sum(start.map(Math.abs)) / sum(weights.map(Math.abs));
  return weights.map((weight) => Number((weight * scale).toFixed(2)));
}

const tool = codelore({ vectors: true, model: options.model, home: options.home });
const sets = [];
for (const name of command.args) sets.push(await collect(tool, name));
const all = sets.flat();
const fitted = fit(all);
const printRow = (label, cells) =>
  console.log(label.padEnd(30) + cells.map((cell) => (cell.toFixed?.(3) ?? cell).padStart(10)).join(''));

printRow('Mean reciprocal rank', [...command.args, 'all']);
printRow(
  'present weights',
  [...sets, all].map((set) => meanReciprocalRank(set, start)),
);
const heldOut = sets.map((set) => meanReciprocalRank(set, fit(sets.filter((other) => other !== set).flat())));
printRow('fitted on the others', [...heldOut, sum(heldOut.map((value, at) => value * sets[at].length)) / all.length]);
printRow('\nLost without a signal ', [...command.args, 'all', 'present', 'fitted']);
for (const [index, signal] of signals.entries()) {
  const lost = (set) => meanReciprocalRank(set, start) - meanReciprocalRank(set, start.with(index, 0));
  printRow(signal, [...[...sets, all].map(lost), start[index], fitted[index]]);
}
if (options.write) {
  const named = Object.fromEntries(signals.map((signal, index) => [signal, fitted[index]]));
  writeFileSync(WEIGHTS_FILE, `${JSON.stringify({ ...current, ...named }, null, 2)}\n`);
}
