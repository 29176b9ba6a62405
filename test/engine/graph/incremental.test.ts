// After any run of changes, a graph that was asked all along answers as one built from nothing.
import { cpSync, existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRepo, repoAt, tempFolder } from '../../support/repo.ts';

const MODULES = ['a', 'b', 'c', 'd', 'e'];
const NAMES = ['open', 'shut', 'turn'];

const SOURCES = {
  ts: ({ from, base, uses, defines }) => `import { ${uses} as used } from './${from}';
import { Box as Base } from './${base}';
export * from './${from}';
export function ${defines}() { used(); return new Box(); }
export class Box extends Base { ${defines}() { this.${uses}(); used().${defines}(); } }
`,
  py: ({ from, base, uses, defines }) => `from .${from} import ${uses} as used
from .${base} import Box as Base
from .${from} import *
def ${defines}():
    used()
    return Box()
class Box(Base):
    def ${defines}(self):
        self.${uses}()
        used().${defines}()
`,
};

const [module, name] = [fc.constantFrom(...MODULES), fc.constantFrom(...NAMES)];
const step = fc.record({
  action: fc.constantFrom('write', 'write', 'write', 'comment', 'rename', 'delete'),
  ending: fc.constantFrom('ts', 'py'),
  ...{ module, from: module, base: module, uses: name, defines: name },
});

function apply(repo, change) {
  const { action, ending } = change;
  const [path, other] = [change.module, change.from].map((stem) => `pkg/${stem}.${ending}`);
  if (action === 'write' || !existsSync(join(repo.root, path))) repo.write({ [path]: SOURCES[ending](change) });
  else if (action === 'comment') repo.write({ [path]: `${ending === 'ts' ? '//' : '#'} note\n${repo.read(path)}` });
  else if (action === 'rename') renameSync(join(repo.root, path), join(repo.root, other));
  else repo.remove(path);
}

async function everything(lore) {
  const traces = ['callees', 'references', 'imports', 'implementations'].map(
    async (direction) => (await lore.trace({ target: 'pkg/', direction, limit: 10_000 })).edges,
  );
  const symbols = [...NAMES, 'Box'].map(
    async (query) => (await lore.search({ query, mode: 'symbol', limit: 100 })).hits,
  );
  return { edges: (await Promise.all(traces)).flat(), symbols: (await Promise.all(symbols)).flat() };
}

test('symbols and edges after 50 adds, edits, renames and deletes equal those of a fresh index', async () => {
  for (const changes of fc.sample(fc.array(step, { minLength: 50, maxLength: 50 }), { seed: 3, numRuns: 2 })) {
    const repo = createRepo({ 'pkg/__init__.py': '' }, { git: false });
    const lore = await repo.open();
    for (const [index, change] of changes.entries()) {
      apply(repo, change);
      await lore.trace({ target: 'pkg/', direction: 'callees' });
      if (index % 10 < 9) continue;
      // A folder elsewhere shares no cache with this one.
      const copy = join(tempFolder(), 'root');
      cpSync(repo.root, copy, { recursive: true });
      const fresh = await everything(await repoAt(copy).open());
      expect(Math.min(fresh.edges.length, fresh.symbols.length)).toBeGreaterThan(0);
      expect(await everything(lore)).toEqual(fresh);
    }
  }
});

test('an edge outlives a comment in its callee, and comes with a target that appears later', async () => {
  const repo = createRepo({ 'a.ts': "import { late } from './b';\nexport const go = () => late();\n" });
  const lore = await repo.open();
  const callees = async () => (await lore.trace({ target: 'go', direction: 'callees' })).edges.map(({ to }) => to);
  expect(await callees()).toEqual([]);
  repo.write({ 'b.ts': 'export function late() {}\n' });
  expect(await callees()).toEqual(['b.ts#late']);
  repo.write({ 'b.ts': `// A note.\n${repo.read('b.ts')}` });
  expect(await callees()).toEqual(['b.ts#late']);
  repo.remove('b.ts');
  expect(await callees()).toEqual([]);
});
