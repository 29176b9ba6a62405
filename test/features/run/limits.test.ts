// `run` within the limits of a client that waits only a minute, and of Windows.
import { expect, it, onTestFinished, vi } from 'vitest';
import { ProjectFiles } from '../../../src/ecosystems/project-files.ts';
import { selectTests } from '../../../src/ecosystems/test-commands.ts';
import { planSelection } from '../../../src/features/run/plan-tests.ts';
import { run } from '../../../src/features/run/run.ts';
import { treeAt } from '../../../src/platform/workspace/commit-tree.ts';
import { openProject } from '../../../src/project/project.ts';
import { createRepo } from '../../support/repo.ts';

// On Windows, npm and the tools that it installs are batch files.
vi.mock('../../../src/features/run/locate.ts', async (original) => ({
  ...(await original()),
  locate: (_project, _cwd, program) => (program === 'node' ? process.execPath : `C:/tools/${program}.cmd`),
}));

async function projectOf(repo) {
  const project = await openProject(repo.root);
  onTestFinished(() => project.close());
  return project;
}

it('a run outlasts its call, and the same call again gives its result', async () => {
  const repo = createRepo({
    'slow.cjs': `const fs = require('fs');
fs.appendFileSync('starts', 'x');
setInterval(() => fs.existsSync('finish') && process.exit(console.log('done')), 20);`,
  });
  const project = await projectOf(repo);
  const ask = (answerWithinMs) => {
    const ended = new AbortController();
    const call = { via: 'library', signal: ended.signal, maxWaitMs: 0, answerWithinMs, progress() {} };
    // Some clients cancel every call once it is answered.
    return run(project, { command: 'node slow.cjs', timeout: 120 }, call).finally(() => ended.abort());
  };
  for (const _ of [1, 2]) expect(await ask(100)).toMatchObject({ ok: false, runningFor: expect.any(Number) });
  repo.write({ finish: '' });
  expect(await ask(60_000)).toMatchObject({ ok: true, runs: [{ output: 'done\n' }], gaps: [{ code: 'earlier-run' }] });
  expect(repo.read('starts')).toBe('x');
  await ask(60_000);
  expect(repo.read('starts')).toBe('xx');
});

it('runs the whole file of a test whose title cannot pass through cmd.exe', async () => {
  const project = await projectOf(
    createRepo({
      'package.json': '{"devDependencies": {"vitest": "4"}}',
      'a.test.ts': "it('adds tax', () => {});\nit('adds 20% tax!', () => {});",
    }),
  );
  const argsFor = async (name) => {
    const { selections } = await selectTests(project, new ProjectFiles(await treeAt(project)), [
      { path: 'a.test.ts', name },
    ]);
    return (await planSelection(project, selections[0])).args.join(' ');
  };
  expect(await argsFor('adds tax')).toContain('adds tax');
  expect(await argsFor('adds 20% tax!')).toMatch(/^(?!.*adds).*a\.test\.ts/);
});
