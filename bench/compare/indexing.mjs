// What building the index costs: from nothing, after a branch switch, and in a second worktree.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { checkout, git, moveTo, scratchFolder } from '../checkout.mjs';
import { codelore } from './codelore.mjs';
import { cost, median, megabytesIn, run } from './programs.mjs';

const PARSE_ONLY = fileURLToPath(new URL('parse-only.mjs', import.meta.url));
const BRANCH_DISTANCE = 200;
const OWN_COLD = { against: 'own cold index' };

const indexing = (tool, root) => cost(tool.program(root, 'index', '--no-vectors', '--json'));
const middle = (runs, key) => (runs.length > 0 ? median(runs.map((one) => one[key])) : undefined);

export function cold(name, { corpora, peer, runs, report }) {
  const root = checkout(corpora, name);
  const [own, other, parsing] = [[], [], []];
  for (let round = 0; round < runs; round++) {
    const tool = codelore();
    const used = indexing(tool, root);
    own.push({ ...used, size: megabytesIn(join(tool.home, 'cache')), lines: JSON.parse(used.stdout).lines });
    parsing.push(cost({ command: process.execPath, args: [PARSE_ONLY], cwd: root }));
    if (!peer) continue;
    other.push({ ...cost(peer.index(root)), size: megabytesIn(join(root, '.codegraph')) });
    rmSync(join(root, '.codegraph'), { recursive: true });
  }
  const titles = { cpu: 'CPU s', wall: 'wall s', megabytes: 'peak memory MB', size: 'index size MB' };
  for (const [key, title] of Object.entries(titles))
    report(name, `cold: ${title}`, middle(own, key), middle(other, key));
  const [cpu, millions] = [middle(own, 'cpu'), own[0].lines / 1e6];
  report(name, 'cold: CPU s', cpu, middle(parsing, 'cpu'), { against: 'parsing alone' });
  report(name, 'cold: cores busy', cpu / middle(own, 'wall'));
  report(name, `cold: CPU s per million lines (of ${millions.toFixed(2)})`, cpu / millions);
  report(name, 'cold: peak MB per million lines', middle(own, 'megabytes') / millions);
}

/** All that a default `index` does, vectors included. It runs before any other measure needs them, so they are built once. */
export function vectors(name, { ours, peer, rootFor, report }) {
  // An empty folder gets the model, whose download must not count.
  run(ours.program(scratchFolder(), 'index'));
  const own = cost(ours.program(rootFor(ours, name), 'index', '--json'));
  const { model, gaps, vectors, cache } = JSON.parse(own.stdout);
  if (!model.ready) throw new Error(gaps[0].message);
  const other = peer && cost(peer.index(rootFor(peer, name)));
  report(name, `vectors: whole index, CPU s (${vectors.done} vectors)`, own.cpu, other?.cpu);
  report(name, 'vectors: whole index, wall s', own.wall, other?.wall);
  report(name, 'vectors: whole index, peak memory MB', own.megabytes, other?.megabytes);
  report(
    name,
    'vectors: whole index, size MB',
    cache.bytes / 1e6,
    peer && megabytesIn(join(rootFor(peer, name), '.codegraph')),
  );
}

/** `change` is given the root after a cold index, and gives the root to index again. */
function afterChange(title, change) {
  return (name, { corpora, runs, report }) => {
    const [first, again] = [[], []];
    for (let round = 0; round < runs; round++) {
      const [tool, root] = [codelore(), checkout(corpora, name)];
      first.push(indexing(tool, root));
      again.push(indexing(tool, change(root, tool)));
    }
    report(name, `${title}: CPU s`, middle(again, 'cpu'), middle(first, 'cpu'), OWN_COLD);
    report(name, `${title}: wall s`, middle(again, 'wall'), middle(first, 'wall'), OWN_COLD);
  };
}

export const branch = afterChange(`branch: back from ${BRANCH_DISTANCE} commits earlier`, (root, tool) => {
  const commits = git(root, 'rev-list', '--first-parent', `--max-count=${BRANCH_DISTANCE + 1}`, 'HEAD').split('\n');
  moveTo(root, commits.at(-1));
  indexing(tool, root);
  moveTo(root, commits[0]);
  return root;
});

export const worktree = afterChange('worktree: a second one', (root) => {
  const second = join(scratchFolder(), 'second');
  git(root, 'worktree', 'add', '--detach', '--no-checkout', second);
  moveTo(second, git(root, 'rev-parse', 'HEAD'));
  return second;
});
