import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { createRepo } from '../support/repo.ts';

const using = (path) => `import { a } from '${path}';\nexport const b = a;\n`;
const A = 'export const a = 1;\nexport type A = 1;\n';

test('the import check reports a breach of each rule, and nothing else', () => {
  const { root } = createRepo({
    'src/stray/a.ts': A,
    'src/core/disk.ts': using('node:fs'),
    'src/engine/graph/up.ts': "export const up = () => import('../../features/edit/a.ts');\n",
    'src/features/edit/a.ts': A,
    'src/features/edit/deep/types.ts': "import type { A } from '../../run/a.ts';\nexport type B = A;\n",
    'src/features/run/a.ts': A,
    'src/features/run/back.ts': using('../edit/a.ts'),
    'src/features/run/spawn.ts': using('node:child_process'),
    'src/features/run/sql.ts': using('@photostructure/sqlite'),
    'src/features/run/token.ts': using('../../platform/forge/token.ts'),
    'src/features/run/forge.ts': using('../../platform/forge/connection.ts'),
    'src/features/run/git.ts': "runProgram('git', [], { env: { GIT_ALLOW_PROTOCOL: 'ssh' } });\n",
    'src/features/work/allowed.ts': using('../../platform/forge/connection.ts') + using('../run/a.ts'),
    'src/platform/forge/token.ts': A,
    'src/platform/forge/connection.ts': using('./token.ts'),
    'src/platform/process/allowed.ts': using('node:child_process'),
    'src/project/one.ts': using('./two.ts'),
    'src/project/two.ts': using('./one.ts'),
  });
  const { status, stdout } = spawnSync(process.execPath, [resolve('scripts/check-imports.mjs')], { cwd: root });
  expect(status).toBe(1);
  expect(
    stdout
      .toString()
      .replace(/(?<=\.ts) imports \S+/g, '')
      .trim()
      .split('\n'),
  ).toEqual([
    'every file lies in a layer: src/stray/a.ts',
    'imports point down: src/engine/graph/up.ts',
    'no circle among the folders of a layer: src/features/edit/deep/types.ts',
    'no circle among the folders of a layer: src/features/run/back.ts',
    'no circle among files as they load: src/project/one.ts',
    'no circle among files as they load: src/project/two.ts',
    'core does no I/O: src/core/disk.ts',
    'only platform/process starts programs and threads: src/features/run/spawn.ts',
    'only platform/store imports SQLite: src/features/run/sql.ts',
    "only platform/forge/connection.ts gets a forge's token: src/features/run/token.ts",
    'only sync, enrich and work call the forge: src/features/run/forge.ts',
    'only platform/git starts git: src/features/run/git.ts',
    'only platform/git/remote.ts lets git reach a remote: src/features/run/git.ts',
  ]);
});
