// `checks: "changed"` with the real tsc. bench/type-checkers.mjs does the same with the other checkers.
import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createRepo } from '../../support/repo.ts';
import { contents } from '../setup/home.ts';

const options = { strict: true, types: [], lib: ['es5'], skipLibCheck: true, module: 'preserve' };
const OLD = "export const old: number = 'old';\n";
const PRICE = 'export const price = (cents: number) => cents;\n';

function shop(files = {}) {
  const repo = createRepo({
    '.gitignore': 'node_modules\ngenerated\n',
    'tsconfig.json': JSON.stringify({ compilerOptions: options, include: ['app'] }),
    'generated/rate.ts': 'export const rate = 1;\n',
    'lib/index.ts': PRICE,
    'app/cart.ts': `import { price } from '@shop/lib';\nimport { rate } from '../generated/rate';\n${OLD}price(rate);\n`,
    'app/legacy.ts': OLD,
    ...files,
  });
  for (const folder of ['.bin', '@shop']) mkdirSync(join(repo.root, 'node_modules', folder), { recursive: true });
  symlinkSync(resolve('node_modules/typescript/bin/tsc'), join(repo.root, 'node_modules/.bin/tsc'));
  symlinkSync('../../lib', join(repo.root, 'node_modules/@shop/lib'));
  return repo;
}

describe.runIf(process.platform !== 'win32')('checks: changed', () => {
  it('reports only the errors that the changes brought, and touches neither the files nor git', async () => {
    const repo = shop();
    const lore = await repo.open();
    expect(await lore.run({ checks: 'changed' })).toMatchObject({ ok: true, runs: [] });
    repo.git('mv', 'app/legacy.ts', 'app/moved.ts');
    repo.write({
      'lib/index.ts': PRICE.replace('number', 'string'),
      'app/cart.ts': `// One.\n// Two.\n${repo.read('app/cart.ts')}${OLD.replace('old:', 'again:')}`,
      'scripts/tool.ts': '',
    });
    const before = contents(repo.root);
    const { ok, runs, gaps } = await lore.run({ checks: 'changed' });
    expect(ok).toBe(false);
    expect(runs[0].checks.errors.map(({ path, line, code }) => `${path}:${line} ${code}`)).toEqual([
      'app/cart.ts:6 TS2345',
      'app/cart.ts:7 TS2322',
    ]);
    expect(runs[0].checks.older).toBe(2);
    expect(gaps).toEqual([{ code: 'not-checked', message: 'No type checker covered scripts/tool.ts.' }]);
    expect(contents(repo.root)).toEqual(before);
  });

  it('is not a pass where an older syntax error stops the checker, or no checker is known', async () => {
    const repo = shop({ 'app/broken.ts': 'const = ;\n' });
    repo.write({ 'app/new.ts': OLD });
    const { status, stdout } = await repo.cli(['run', '--checks', 'changed']);
    expect([status, stdout]).toEqual([
      1,
      expect.stringContaining('older errors in app/broken.ts, tsc checked no types'),
    ]);
    renameSync(join(repo.root, 'app/new.ts'), join(repo.root, 'app/new.rb'));
    expect(await (await repo.open()).run({ checks: 'changed' })).toMatchObject({ ok: false, runs: [] });
  });

  it("waits for approval when it is an agent's call", async () => {
    const repo = shop();
    repo.write({ 'app/new.ts': OLD });
    await expect((await repo.mcp()).call('run', { checks: 'changed' })).rejects.toThrow('codelore approve');
  });
});
