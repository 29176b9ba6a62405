import { expect, test } from 'vitest';
import { flowchart } from '../../../src/features/analysis/mermaid.ts';
import { createRepo } from '../../support/repo.ts';

const LAYERS = {
  'package.json': '{"name":"shop","main":"dist/index.js","bin":"dist/cli.js"}',
  'src/index.ts': "export * from './http/get.js';",
  'src/cli.ts': "import './http/get.js';",
  'src/http/get.ts': "import '../store/disk.js';\nimport './retry/wait.js';",
  'src/http/retry/wait.ts': "import '../../store/disk.js';",
  'src/store/disk.ts': 'export const disk = 1;',
  'tools/build.ts': 'export {};',
  'test/get.test.ts': "import '../src/store/disk.js';",
};

test('architecture gives modules, weights and entry points, and each module opens', async () => {
  const repo = createRepo(LAYERS, { git: false });
  const lore = await repo.open();
  const top = await lore.analyze();
  expect(top.findings.map(({ id }) => id).sort()).toEqual(['src/*', 'src/http/', 'src/store/', 'tools/']);
  expect(top.dependencies).toHaveLength(2);
  expect(top.dependencies).toContainEqual({ from: 'src/http/', to: 'src/store/', weight: 2 });
  expect(top.entryPoints).toEqual([
    { path: 'src/cli.ts', kind: 'program' },
    { path: 'src/index.ts', kind: 'package' },
  ]);
  const http = await lore.analyze({ path: 'src/http/' });
  expect(http.findings.map(({ ref, kind }) => `${kind} ${ref}`)).toEqual([
    'file src/http/get.ts',
    'folder src/http/retry/',
  ]);
  expect(http.dependencies).toContainEqual({ from: 'src/http/retry/', to: 'src/store/', weight: 1, outside: 'to' });
  expect(http.dependencies).toContainEqual({ from: 'src/cli.ts', to: 'src/http/get.ts', weight: 1, outside: 'from' });
  await expect(lore.analyze({ path: '../outside' })).rejects.toMatchObject({ code: 'outside-root' });

  const { call } = await repo.mcp();
  expect(await call('analyze', { report: 'architecture' })).toContain('m1 -->|2| m2["store/"]');
  await expect(call('analyze', { report: 'cycles', query: 'x' })).rejects.toThrow(/Only the cypher report/);
});

test('files of one Go package depend on each other without imports', async () => {
  const files = { 'a.go': 'package p\nfunc A() { b() }\n', 'b.go': 'package p\nfunc b() {}\n', 'c.go': 'package p\n' };
  const { dependencies } = await (await createRepo(files, { git: false }).open()).analyze();
  expect(dependencies).toEqual([{ from: 'a.go', to: 'b.go', weight: 1 }]);
});

test('a name stays text in the diagram', () => {
  const [, arrow, ...rest] = flowchart([{ from: 'a"]\nclick m0 "x" <b>`%%{', to: 'end', weight: 1 }], (id) => id).split(
    '\n',
  );
  expect(arrow).toMatch(/^m0\["(?:[a-z0-9]|#\d+;)+"\] -->\|1\| m1\["end"\]$/);
  expect(rest).toEqual([]);
});

test('cycles are those that run at load time', async () => {
  const back = (name) => `import { ${name} } from './hub.js';\nexport interface Shape {}\nexport class Box {}`;
  const files = {
    'hub.ts': `import { Box } from './real.js';
import type {
  Box as Typed,
} from './typed.js';
import { type Box as Inline } from './inline.js';
import { Shape } from './erased.js';
const later = import('./dynamic.js');
export function hub() { return require('./lazy.js'); }`,
    ...Object.fromEntries(
      ['real', 'typed', 'inline', 'erased', 'dynamic', 'lazy'].map((name) => [`${name}.ts`, back('hub')]),
    ),
    'shop/__init__.py': 'from . import a\n',
    'shop/a.py': 'import shop.b\nif TYPE_CHECKING:\n    # For hints.\n    from .d import D\n',
    'shop/b.py': 'from .c import C\n',
    'shop/c.py': 'try:\n    from . import a\nexcept ImportError:\n    pass\nclass C: pass\n',
    'shop/d.py': 'from . import a\nclass D: pass\n',
    'main.go': 'package main\n',
  };
  const { findings, remarks } = await (await createRepo(files, { git: false }).open()).analyze({ report: 'cycles' });
  expect(findings.map(({ steps }) => steps.map(({ path, line }) => `${path}:${line}`).join(' '))).toEqual([
    'hub.ts:1 real.ts:1',
    'shop/a.py:1 shop/b.py:1 shop/c.py:2',
  ]);
  expect(remarks.join()).toMatch(/Left out: .*Not checked: Go/);
});

test('hotspots weigh commits, size and dependents', async () => {
  const repo = createRepo(LAYERS);
  for (const turn of [2, 3])
    repo.commit('Change', { 'src/store/disk.ts': `export const disk = ${turn};`, 'tools/build.ts': `// ${turn}` });
  const { findings } = await (await repo.open()).analyze({ report: 'hotspots', limit: 2 });
  expect(findings).toMatchObject([
    { ref: 'src/store/disk.ts', commits: 3, lines: 1, dependents: 2, score: 100 },
    { ref: 'tools/build.ts', commits: 3, dependents: 0, score: 50 },
  ]);
});

test('secrets and licenses are reports too', async () => {
  const files = {
    'package.json': '{"dependencies":{"left":"1"}}',
    'key.ts': `const key = '${'ghp' + '_'}${'a1B2c3D4e5F6'.repeat(3)}';`,
  };
  const lore = await createRepo(files, { git: false }).open();
  expect((await lore.analyze({ report: 'secrets' })).findings).toMatchObject([{ ref: 'key.ts:1' }]);
  expect((await lore.analyze({ report: 'licenses' })).findings).toMatchObject([{ name: 'left', class: 'unknown' }]);
});
