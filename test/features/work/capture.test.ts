// The prompt hook, its log, and mirroring.
import { existsSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { mirrorPrompt } from '../../../src/features/work/mirror.ts';
import { readTrace } from '../../../src/features/work/post-text.ts';
import { mentionedIssues, promptFiles, readPrompts } from '../../../src/features/work/prompt-log.ts';
import { openProject } from '../../../src/project/project.ts';
import { repoOn } from '../../platform/forge/server.ts';
import { startTracker } from '../../platform/forge/tracker.ts';
import { createRepo } from '../../support/repo.ts';
import { runHook } from './hook.ts';
import { KEY } from './project.ts';

const SILENT = [0, ''];

it('exits 0 in silence on garbage, a home that cannot be written, and a full disk', async () => {
  const { root } = createRepo({ file: '' });
  const garbage = [
    '',
    'null',
    '{"prompt": 3}',
    Buffer.alloc(6_000_000, 0xff),
    { prompt: 'Hi', cwd: join(root, 'none') },
  ];
  for (const input of garbage) expect(await runHook(input)).toEqual(SILENT);
  const event = { prompt: 'Hi #1', cwd: root };
  expect(await runHook(event, `CODELORE_HOME=${join(root, 'file')}`)).toEqual(SILENT);
  expect(readPrompts(root)).toEqual([]);

  expect(await runHook(event)).toEqual(SILENT);
  const [file] = promptFiles(root);
  if (process.platform !== 'win32')
    expect([file, dirname(file)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
  if (!existsSync('/dev/full')) return;
  rmSync(file);
  symlinkSync('/dev/full', file);
  expect(await runHook(event)).toEqual(SILENT);
});

it('logs a masked prompt for all worktrees, and mirrors only if asked to, and no secret', async () => {
  const forge = await startTracker('gitlab');
  const issue = forge.world.issue();
  const repo = repoOn(forge);
  repo.git('worktree', 'add', '--quiet', '../other');
  await runHook({
    cwd: join(repo.root, '../other'),
    prompt: `<hook_context>#2</hook_context> Try ${KEY} for GH-1 and #9`,
  });
  const { prompts } = await (await repo.open()).tasks({ view: 'prompts', number: 1 });
  expect(prompts.map(({ text }) => text)).toEqual(['Try [masked] for GH-1 and #9']);

  const project = await openProject(repo.root);
  const mirror = () => mirrorPrompt(project, readPrompts(repo.root)[0].id, { via: 'cli', signal: project.signal });
  await mirror();
  expect(issue.comments).toEqual([]);
  project.settings.mirrorPrompts = [`${new URL(forge.url).host}/acme/shop`];
  await mirror();
  await mirror();
  await project.close();
  expect(issue.comments.map(({ body }) => readTrace(body).text)).toEqual([
    expect.stringMatching(/^A prompt .* held a secret/),
  ]);
});

it("takes only this project's issues as mentioned", () => {
  const text =
    '#1 (GH-2) a/b#3 &#4; #5f5f5f #000 https://git.example/a/b/-/issues/6 https://git.example/a/c/issues/7 #1';
  expect(mentionedIssues(text, { host: 'git.example', path: 'A/b' })).toEqual([1, 2, 6]);
});
