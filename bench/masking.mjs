// Lists the masked lines outside tests in some checkouts, to be judged by reading: node bench/masking.mjs FOLDER...
// It prints the real values, so run it on public repositories.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { open } from '../dist/js/index.js';
import { scratchFolder } from './checkout.mjs';

const TEST =
  /(?:^|\/)(?:tests?|spec|testdata|__tests__|e2e|cypress|playwright|\w*[._]tests?\w*)\/|[._-](?:test|spec)\.|Tests?\b/;

process.env.CODELORE_HOME = scratchFolder('home');
for (const root of process.argv.slice(2)) {
  const lore = await open(root, { offline: true });
  const hits = [];
  for (let cursor = 'c0'; cursor; ) {
    const page = await lore.search({ query: '[masked]', mode: 'text', limit: 200, cursor });
    hits.push(...page.hits);
    cursor = page.next;
  }
  await lore.close();
  const outside = hits.filter(({ path }) => !TEST.test(path));
  console.log(`${basename(root)}: ${hits.length} masked lines, ${outside.length} outside tests`);
  for (const { path, startLine } of outside) {
    const line = readFileSync(join(root, path), 'utf8').split('\n')[startLine - 1];
    console.log(`  ${path}:${startLine}  ${line.trim().slice(0, 140)}`);
  }
}
