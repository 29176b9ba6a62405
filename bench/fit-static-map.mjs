// Fits src/platform/models/static-map.bin, the matrix that turns a sum of word embeddings into an estimate of the
// model's own vector. It is a ridge regression over the summaries of passages, and needs no labels.
import { writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { checkout, scratchFolder } from './checkout.mjs';
import { CALL, inProject, loadSource } from './source.mjs';

const SIZE = 384;
const RIDGE = 1;

const command = new Command('node bench/fit-static-map.mjs')
  .argument('<names...>', 'Repositories in the corpora folder')
  .requiredOption('--corpora <folder>', 'Holds a clone of each repository under its short name')
  .requiredOption('--model <folder>', 'A copy of the embedding model')
  .option('--passages <n>', 'How many to take from each repository, at about 12 ms each', Number, 1000)
  .option('--write', 'Save the fitted matrix')
  .parse();
const options = command.opts();

/** An int8 matrix, row by row, and a float scale for each column. */
function pack(matrix) {
  const peakOf = (column) => Math.max(1e-9, ...matrix.map((row) => Math.abs(row[column])));
  const scales = Float32Array.from(matrix, (_, column) => peakOf(column) / 127);
  const values = Int8Array.from(matrix.flatMap((row) => [...row].map((value, at) => Math.round(value / scales[at]))));
  return Buffer.concat([values, scales].map(({ buffer }) => new Uint8Array(buffer)));
}

const diagonal = (value, columns = SIZE) =>
  Array.from({ length: SIZE }, (_, row) => new Float64Array(columns).fill(value, row, row + 1));

/** Gauss-Jordan elimination on the normal equations, whose left half is positive definite. */
function fit(inputs, targets) {
  const rows = diagonal(RIDGE, 2 * SIZE);
  const add = (row, factor, other) => {
    for (let column = 0; column < row.length; column++) row[column] += factor * other[column];
  };
  for (const [sample, input] of inputs.entries()) {
    const both = Float64Array.of(...input, ...targets[sample]);
    for (const [index, row] of rows.entries()) add(row, input[index], both);
  }
  for (const [index, pivot] of rows.entries()) {
    add(pivot, 1 / pivot[index] - 1, pivot);
    for (const row of rows) if (row !== pivot) add(row, -row[index], pivot);
  }
  return rows.map((row) => row.subarray(SIZE));
}

process.env.CODELORE_HOME = scratchFolder('home');
const { openProject, indexOf, cardHeading, allCards, loadLocalEmbedder } = await loadSource(
  'project/project',
  'engine/indexer/index',
  'engine/indexer/cards',
  'engine/indexer/passages',
  'platform/models/local',
);
const summaries = [];
for (const name of command.args) {
  const project = await openProject(checkout(options.corpora, name));
  const cards = allCards(await indexOf(project).snapshot(CALL));
  for (let at = 0; at < cards.length; at += Math.max(1, cards.length / options.passages)) {
    const { file, chunk } = cards[Math.floor(at)];
    summaries.push(`${cardHeading(file.path)} ${indexOf(project).detail(file, 'cards').split('\n')[chunk]}`);
  }
  await project.close();
}

const passages = summaries.map((summary) => ({ summary, text: '' }));
const unmapped = await loadLocalEmbedder(options.model, pack(diagonal(1)));
const targets = await unmapped.embed(summaries, 'document');
const fitted = pack(fit(unmapped.embedStatic(passages), targets));

console.log(`Mean cosine to the model's vector, over ${summaries.length} summaries:`);
for (const [title, map] of Object.entries({ 'no matrix': pack(diagonal(1)), present: undefined, fitted })) {
  const estimates = (await loadLocalEmbedder(options.model, map)).embedStatic(passages);
  const cosines = estimates.map((vector, row) => vector.reduce((sum, value, at) => sum + value * targets[row][at], 0));
  console.log(title.padEnd(12), (cosines.reduce((sum, cosine) => sum + cosine) / cosines.length).toFixed(3));
}
if (options.write) writeFileSync(inProject('src/platform/models/static-map.bin'), fitted);
