// The shipped commands: that all they name exists, and how they reach an agent.
import { readdirSync, readFileSync } from 'node:fs';
import { Command } from 'commander';
import { expect, it } from 'vitest';
import { COMMANDS } from '../../../src/features/work/commands.ts';
import { declare } from '../../../src/interfaces/cli/commands.ts';
import { declareServe } from '../../../src/interfaces/cli/serve.ts';
import { parseInput } from '../../../src/operations/perform.ts';
import { NAMED } from '../../../src/operations/registry.ts';
import { repoOn } from '../../platform/forge/server.ts';
import { ME, startTracker } from '../../platform/forge/tracker.ts';
import { createRepo } from '../../support/repo.ts';
import { contents, useHome } from '../setup/home.ts';

const PROMPTS = readdirSync('prompts').map((file) => file.slice(0, -3));

/** Throws unless the span of code names something that exists. */
async function check(span, hint = '') {
  const [first, name, ...words] = span.split(' ');
  if (first.startsWith('/')) return expect(PROMPTS).toContain(span.slice(1));
  if (first.startsWith('--')) return expect(hint.match(/--[\w-]+/g)).toContain(span);
  if (first !== 'codelore') {
    const { operation } = NAMED.find(({ tool, operation }) => tool === first && operation.tool);
    if (!name) return;
    const input = JSON.parse(span.slice(first.length));
    expect(Object.keys(operation.tool.arguments)).toEqual(expect.arrayContaining(Object.keys(input)));
    return parseInput(operation, input);
  }
  const command = new Command().exitOverride().configureOutput({ writeErr() {} });
  const operation = NAMED.find((named) => named.command === name)?.operation;
  const collect = name === 'serve' ? declareServe(command, () => ({})) : declare(command, operation);
  command.action(() => {}).parse(words, { from: 'user' });
  if (collect && !words.includes('--input')) parseInput(operation, await collect());
}

it.each(PROMPTS)('%s names only tools, arguments and commands that exist', async (name) => {
  const text = readFileSync(`prompts/${name}.md`, 'utf8');
  const spans = [...text.matchAll(/`([^`]+)`/g)].map(([, span]) => span);
  expect(spans.length).toBeGreaterThan(4);
  for (const span of spans)
    await check(span, /^argument-hint: .*/m.exec(text)[0]).catch((error) => expect.fail(`${span}: ${error.message}`));
});

it.each([
  'grep',
  'tasks {"view": "all"}',
  'tasks {"id": 1}',
  'codelore ship',
  'codelore release --force',
  'codelore prompt x',
  '/ship',
  '--fast',
])('would notice %s', (span) => expect(check(span, '--dry-run')).rejects.toThrow());

it('gives the steps of launch as tool calls, with the version', () => {
  const steps = readFileSync('prompts/launch.md', 'utf8')
    .match(/^\d\. .*/gm)
    .join('\n');
  expect(steps).toContain('`release {"version": ');
  expect(steps).not.toContain('`codelore ');
});

it('serves them as MCP prompts', async () => {
  const { client } = await createRepo().mcp();
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(expect.arrayContaining([...COMMANDS]));
  const { messages } = await client.getPrompt({ name: 'vibeloop', arguments: { request: '--max-rounds 2' } });
  expect(messages[0].content.text).toMatch(/^Improve the product.*Arguments: --max-rounds 2$/s);
});

it("installs skills and the capture hook, keeps a team's own skill, and removes byte for byte", async () => {
  const { home, read } = useHome({ '.claude/settings.json': '{\r\n\t"hooks": {} // mine\r\n}' });
  const repo = createRepo({ '.claude/skills/build/SKILL.md': 'Ours\n' });
  const lore = await repo.open();
  const setUp = (request) => lore.setup({ client: ['claude-code'], yes: true, ...request });
  const state = () => contents(home, `${repo.root}/.claude`);
  const before = state();
  expect((await setUp({ dryRun: true })).changes.map(({ what }) => what).join()).not.toMatch(/skill|capture/);

  repo.git('remote', 'add', 'origin', 'https://gitlab.example/acme/shop.git');
  const sets = () => JSON.parse(read('.claude.json')).mcpServers.codelore.args.find((word) => word.startsWith('know'));
  await setUp({ skills: 'no' });
  expect(sets()).toBe('know,edit');
  await setUp({ capturePrompts: true });
  expect(sets()).toBe('know,edit,work');
  expect(read('.claude/settings.json')).toMatch(/UserPromptSubmit.*prompt-hook\.js/s);
  expect(repo.read('.claude/skills/launch/SKILL.md')).toMatch(/^---\nname: launch\ndescription: /);
  expect(repo.read('.claude/skills/build/SKILL.md')).toBe('Ours\n');
  expect((await setUp({})).outcome).toBe('unchanged');
  await setUp({ remove: true });
  expect(state()).toEqual(before);
  expect((await lore.prompt({ name: 'build' })).text).toMatch(/^Work through the tracker.*beyond the task\.$/s);
});

it('shows the next task in the brief, from the cache alone', async () => {
  const forge = await startTracker('gitlab');
  const lore = await repoOn(forge).open();
  for (const title of ['First', 'Second']) forge.world.issue({ title, author: ME });
  const shown = async () => {
    const { length } = forge.requests;
    const brief = JSON.stringify(await lore.brief({}));
    expect(forge.requests).toHaveLength(length);
    return /First|Second/.exec(brief)?.[0];
  };
  expect(await shown()).toBeUndefined();
  await lore.tasks({});
  expect(await shown()).toBe('First');
  await lore.updateTask({ action: 'update', number: 1, assign: 'me' });
  expect(await shown()).toBe('Second');
});
