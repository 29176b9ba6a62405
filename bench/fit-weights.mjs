// Fits the ranking's weights to labelled questions, and scores the fit on repositories that were left out of it.
//
// Each question is searched once, for the signals of its best files and of the passages in the right ones. Scores are
// linear in the weights, so nothing is searched again. That leaves out the effect of the weights on which files become
// candidates at all, so confirm new weights with `npm run bench`.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { Command } from 'commander';
import { checkout, moveTo, PINNED } from './checkout.mjs';
import { codelore } from './compare/codelore.mjs';
import { CALL, inProject, loadSource } from './source.mjs';

const WEIGHTS_FILE = inProject('src/engine/search/weights.json');
const CANDIDATES = 40;
/** Turns differences of score into odds. */
const SHARPNESS = 8;
/** How strongly a signal's mean weight is pulled to zero, and its two weights to each other. */
const PULL = { mean: 0.02, difference: 0.055 };
const FOLDS = 3;
/** These keep a promise that few labelled questions test: a quoted path or a spelled-out name leads there. */
const FIXED = { file: ['path quoted'], passage: ['name'] };

const command = new Command('node bench/fit-weights.mjs')
  .argument('<names...>', 'Labelled repositories in the corpora folder')
  .requiredOption('--corpora <folder>', 'Holds a clone of each repository under its short name')
  .option('--labels <folders...>', 'More folders of <name>.jsonl: `query`, `files`, `lines` or `symbol`, `commit`', [])
  .option('--model <folder>', 'A copy of the embedding model (default: download it)')
  .option('--home <folder>', 'A CODELORE_HOME that keeps the vectors between runs')
  .option('--signals <folder>', 'Keeps the signals of each repository between runs. Empty it when a signal changes')
  .option('--write', 'Save the fitted weights')
  .parse();
const options = command.opts();
const present = JSON.parse(readFileSync(WEIGHTS_FILE, 'utf8'));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

process.env.CODELORE_HOME = codelore({ vectors: true, model: options.model, home: options.home }).home;
const { openProject, indexOf, buildIndex, beginRanked, scopeOf } = await loadSource(
  'project/project',
  'engine/indexer/index',
  'engine/indexer/status',
  'engine/search/ranked',
  'engine/search/scope',
);

function labelsOf(name) {
  const rows = [inProject('bench/labels/search'), inProject('bench/labels/search-more'), ...options.labels]
    .flatMap((folder) => readdirSync(folder).flatMap((file) => (parse(file).name === name ? join(folder, file) : [])))
    .flatMap((file) =>
      readFileSync(file, 'utf8')
        .trim()
        .split('\n')
        .map((line) => ({ ...JSON.parse(line), set: parse(file).dir })),
    );
  if (rows.length === 0) command.error(`${name} has no labels.`);
  return rows;
}

function isRightPassage({ lines = [], symbol = '' }, { path, facts }, chunk) {
  const { startLine, endLine } = facts.chunk(chunk);
  const named = facts.definitions.filter(({ name }) => name === symbol.split('.').at(-1));
  return (
    lines.some(([file, line]) => file === path && line >= startLine && line <= endLine) ||
    named.some((definition) => startLine >= definition.startLine && startLine <= definition.endLine)
  );
}

/** A question's choice among files, and among the passages of each right file. An option has two values for each signal. */
function choicesOf(row, { scorer, exacts, signals: { lexical, priors } }) {
  const valuesOf = (level, signals, factor) =>
    Object.keys(present[level]).flatMap((name) => {
      const value = factor * signals.find(([signal]) => signal === name)[1];
      return [value * (1 - lexical.familiarity), value * lexical.familiarity];
    });
  const entries = scorer.entries.slice(0, CANDIDATES);
  const isRight = ({ file }) => row.files.includes(file.path);
  const prior = ({ index }) => priors.ofFiles[index];
  const files = entries.map((entry) => ({
    isRight: isRight(entry),
    bonus: prior(entry) * Math.max(0, ...exacts.filter((one) => one.entry === entry).map(({ bonus }) => bonus)),
    values: valuesOf('file', scorer.fileSignals(entry), prior(entry)),
  }));
  const passages = entries.filter(isRight).map((entry) =>
    Array.from({ length: entry.file.facts.chunkCount }, (_, chunk) => ({
      isRight: isRightPassage(row, entry.file, chunk),
      bonus: 0,
      values: valuesOf('passage', scorer.passageSignals(entry, chunk), 1),
    })),
  );
  return {
    file: [files],
    passage: passages.filter((choice) => choice.length > 1 && choice.some((one) => one.isRight)),
  };
}

async function collect(name) {
  const rows = labelsOf(name);
  const collected = [];
  const root = checkout(options.corpora, name, rows[0].commit);
  for (const commit of new Set(rows.map((row) => row.commit))) {
    moveTo(root, commit ?? PINNED[name].commit);
    const project = await openProject(root);
    await buildIndex(project, { vectors: true }, CALL);
    const snapshot = await indexOf(project).snapshot(CALL);
    for (const row of rows.filter((one) => one.commit === commit)) {
      const request = { query: row.query, mode: 'auto' };
      const scored = await beginRanked(project, request, CALL).score(snapshot, scopeOf(project.root, request));
      if (scored.gaps.length > 0) command.error(scored.gaps[0].message);
      collected.push({ query: row.query, set: row.set, ...choicesOf(row, scored) });
    }
    await project.close();
  }
  return collected;
}

async function collectOnce(name) {
  if (!options.signals) return collect(name);
  const file = join(options.signals, `${name}.json`);
  if (!existsSync(file)) writeFileSync(file, JSON.stringify(await collect(name)));
  return JSON.parse(readFileSync(file, 'utf8'));
}

const scoreOf = ({ values, bonus }, weights) => values.reduce((total, value, at) => total + value * weights[at], bonus);

function rankIn(choice, weights) {
  const best = Math.max(...choice.filter(({ isRight }) => isRight).map((option) => scoreOf(option, weights)));
  if (Number.isNaN(best)) throw new Error('A signal is not a number.');
  return best === -Infinity ? Infinity : 1 + choice.filter((option) => scoreOf(option, weights) > best).length;
}

/** How much each choice counts in the fit. */
const shares = new Map();

/** Gradient descent, with momentum, on the log-likelihood of the right options under a softmax of the scores. */
function fit(level, choices) {
  const open = choices.filter(
    (choice) => choice.some((one) => one.isRight) && choice.every(({ bonus }) => bonus < 1.5),
  );
  const total = sum(open.map((choice) => shares.get(choice)));
  const isFixed = Object.keys(present[level]).flatMap((name) => Array(2).fill(FIXED[level].includes(name)));
  let weights = Object.values(present[level]).flat();
  let steps = weights.map(() => 0);
  for (let round = 0; round < 300; round++) {
    const slopes = weights.map((own, at, all) => {
      const other = all[at ^ 1];
      return (PULL.mean * (own + other)) / 2 + 2 * PULL.difference * (own - other);
    });
    for (const choice of open) {
      const odds = choice.map((option) => Math.exp(SHARPNESS * scoreOf(option, weights)));
      const [all, right] = [sum(odds), sum(odds.filter((_, at) => choice[at].isRight))];
      for (const [index, { isRight, values }] of choice.entries()) {
        const excess =
          (SHARPNESS * shares.get(choice) * (odds[index] / all - (isRight ? odds[index] / right : 0))) / total;
        for (let at = 0; at < values.length; at++) slopes[at] += excess * values[at];
      }
    }
    steps = steps.map((step, at) => (isFixed[at] ? 0 : 0.9 * step - 0.03 * slopes[at]));
    weights = weights.map((weight, at) => weight + steps[at]);
  }
  return weights.map((weight) => Number(weight.toFixed(2)));
}

const printRow = (label, cells) =>
  console.log(label.padEnd(30) + cells.map((cell) => (cell.toFixed?.(3) ?? cell).padStart(14)).join(''));
const measuresOf = (ranks) =>
  [(rank) => rank === 1, (rank) => rank <= 5, (rank) => 1 / rank].map((of) => sum(ranks.map(of)) / ranks.length);

const repositories = [];
for (const name of command.args) repositories.push(await collectOnce(name));
// A folder of labels counts by the square root of its size, or the many change requests would drown the few reports.
const questions = repositories.flat();
for (const { set, file, passage } of questions) {
  const share = questions.filter((other) => other.set === set).length ** -0.5;
  for (const choice of [...file, ...passage]) shares.set(choice, share);
}
const fitted = {};
for (const level of Object.keys(present)) {
  const choicesIn = (keeps) =>
    repositories.filter((_, at) => keeps(at % FOLDS)).flatMap((own) => own.flatMap((one) => one[level]));
  const ranksOf = (choices, weights) => choices.map((choice) => rankIn(choice, weights));
  const [all, start] = [choicesIn(() => true), Object.values(present[level]).flat()];
  const leftOut = Array.from({ length: FOLDS }, (_, fold) =>
    ranksOf(
      choicesIn((own) => own === fold),
      fit(
        level,
        choicesIn((own) => own !== fold),
      ),
    ),
  );
  printRow(`\nThe right ${level} (${all.length})`, ['first', 'top five', 'mean 1/rank']);
  printRow('present weights', measuresOf(ranksOf(all, start)));
  printRow('fitted on other repositories', measuresOf(leftOut.flat()));

  const weights = fit(level, all);
  const meanWith = (some) => measuresOf(ranksOf(all, some))[2];
  fitted[level] = {};
  printRow('', ['lost without', 'present', 'fitted']);
  for (const [index, [signal, pair]] of Object.entries(present[level]).entries()) {
    fitted[level][signal] = weights.slice(2 * index, 2 * index + 2);
    const lost = meanWith(start) - meanWith(start.toSpliced(2 * index, 2, 0, 0));
    printRow(signal, [lost, pair.join(' '), fitted[level][signal].join(' ')]);
  }
}
if (options.write) writeFileSync(WEIGHTS_FILE, `${JSON.stringify(fitted, null, 2)}\n`);
