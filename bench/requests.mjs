// Follows a seeded sample of a front end's requests to their handlers and tables, and prints each for a reader to judge.
// The sample is drawn by a text pattern, so that it does not depend on what codelore recognises.
//
//   node bench/requests.mjs ROOT FOLDER PATTERN [SEED]
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { open } from '../dist/js/index.js';

const SAMPLE = 20;
const [root, folder, pattern, seed = '1'] = process.argv.slice(2);
const order = (line) =>
  createHash('sha1')
    .update(seed + line)
    .digest('hex');
const lines = execFileSync('git', ['grep', '-nE', pattern, '--', folder], { cwd: root, encoding: 'utf8' })
  .trim()
  .split('\n')
  .sort((a, b) => order(a).localeCompare(order(b)))
  .slice(0, SAMPLE);

const lore = await open(root);
const tables = (await lore.analyze({ report: 'tables' })).findings.map(({ ref }) => ref);
const reached = { handler: 0, table: 0 };
for (const found of lines) {
  const [, path, line, text] = /^(.*?):(\d+):(.*)/.exec(found);
  const { edges } = await lore.trace({ target: path, direction: 'callees', limit: 1000 });
  const requests = edges.filter(({ via, site }) => via && site.line === Number(line));
  console.log(`${path}:${line} ${text.trim().slice(0, 110)}`);
  if (requests.length === 0) continue;
  const [{ via, to, certainty }] = requests;
  // Tables that the URL names are tried first.
  const isNamed = (table) => via.includes(table.slice('table:'.length, -1).split('_').at(-1));
  let way = [];
  for (const table of tables.toSorted((a, b) => isNamed(b) - isNamed(a) || a.length - b.length))
    if (way.length === 0) way = (await lore.trace({ target: to, to: table })).edges;
  reached.handler++;
  reached.table += Number(way.length > 0);
  console.log(
    `    ${via} (${certainty}, 1 of ${requests.length}) > ${way.map((edge) => edge.via ?? edge.to.replace(/.*#/, '')).join(' > ')}`,
  );
}
console.log(`Of ${lines.length} requests, ${reached.handler} reach a handler and ${reached.table} a table.`);
await lore.close();
