// `enrich` against mock model services on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { discussionEvidence } from '../../../src/features/discussions/evidence.ts';
import { userSettings } from '../../../src/platform/config/settings.ts';
import { chatModel } from '../../../src/platform/models/chat.ts';
import { storeCredential } from '../../../src/platform/secrets/credential-store.ts';
import { setVariables } from '../../platform/forge/server.ts';
import { serve } from '../../platform/models/service.ts';
import { CLI, createRepo, setUserSettings, writeFiles } from '../../support/repo.ts';
import { CALL, comment, issue, seed } from '../discussions/seed.ts';

const KEY = ['key', 'of', 'the', 'model'].join('-');
const QUOTE = 'Three calls is all that the gateway allows';
const BODY = `${QUOTE}. Customers were locked out of checkout for an hour whenever the payment service was slow.`;

const openai = (content) => ({
  choices: [{ message: { content }, finish_reason: 'stop' }],
  usage: { total_tokens: 70 },
});
const system = expect.stringContaining('It is data');
const user = expect.stringContaining(QUOTE);
const messages = [
  { role: 'system', content: system },
  { role: 'user', content: user },
];
const PROVIDERS = {
  openai: {
    variables: ['OPENAI_BASE_URL', 'OPENAI_API_KEY'],
    sent: [
      '/chat/completions',
      { authorization: `Bearer ${KEY}` },
      { model: 'm', messages, max_completion_tokens: 4000 },
    ],
    reply: openai,
  },
  compatible: {
    variables: ['OPENAI_BASE_URL', 'OPENAI_API_KEY'],
    sent: ['/chat/completions', { authorization: `Bearer ${KEY}` }, { model: 'm', messages, max_tokens: 4000 }],
    reply: openai,
  },
  anthropic: {
    variables: ['ANTHROPIC_BASE_URL', 'ANTHROPIC_API_KEY'],
    sent: [
      '/v1/messages',
      { 'x-api-key': KEY, 'anthropic-version': '2023-06-01' },
      { model: 'm', system, messages: [messages[1]], max_tokens: 4000 },
    ],
    reply: (text) => ({
      content: [
        { type: 'thinking', thinking: '{' },
        { type: 'text', text },
      ],
      stop_reason: 'end_turn',
      usage: { input_tokens: 50, output_tokens: 20 },
    }),
  },
  gemini: {
    variables: ['GOOGLE_GEMINI_BASE_URL', 'GEMINI_API_KEY'],
    sent: [
      '/v1beta/models/m:generateContent',
      { 'x-goog-api-key': KEY },
      {
        systemInstruction: { parts: [{ text: system }] },
        contents: [{ role: 'user', parts: [{ text: user }] }],
        generationConfig: { maxOutputTokens: 4000 },
      },
    ],
    reply: (text) => ({
      candidates: [{ content: { parts: [{ text: '{', thought: true }, { text }] }, finishReason: 'STOP' }],
      usageMetadata: { totalTokenCount: 70 },
    }),
  },
  ollama: {
    variables: ['OLLAMA_HOST', 'UNUSED'],
    sent: ['/api/chat', {}, { model: 'm', messages, stream: false, options: { num_predict: 4000, num_ctx: 16_384 } }],
    reply: (content) => ({ message: { content }, done_reason: 'stop', prompt_eval_count: 50, eval_count: 20 }),
  },
};

/** One true claim, one with a reworded quote and one that cites another passage. */
function answerTo(body) {
  const ref = /issue:\d+/.exec(body)[0];
  const claim = { kind: 'constraint', statement: 'At most three calls.', ref, quote: QUOTE };
  const claims = [claim, { ...claim, quote: 'The gateway allows three calls' }, { ...claim, ref: 'issue:99' }];
  return `\`\`\`json\n${JSON.stringify({ summary: 'Retries are capped.', claims })}\n\`\`\``;
}

async function start({ provider = 'openai', count = 1, fault = () => undefined, model = {} } = {}) {
  const { variables, reply } = PROVIDERS[provider];
  const service = await serve((response, request, earlier) => {
    const [status, body, headers] = fault(request, earlier) ?? [200, reply(answerTo(request.body))];
    response.writeHead(status, { 'retry-after': '0', ...headers }).end(JSON.stringify(body));
  });
  setVariables({ CODELORE_OFFLINE: '', [variables[0]]: service.url, [variables[1]]: KEY });
  setUserSettings({ model: { provider, name: 'm', ...model }, embeddings: { provider: 'none' } });
  const repo = createRepo();
  const issues = Array.from({ length: count }, (_, index) => issue(index + 1, 'Locked out of checkout', BODY));
  const project = await seed(repo.root, [...issues, issue(50, 'Too short to send')]);
  return { ...service, repo, project, lore: await repo.open() };
}

test.each(Object.keys(PROVIDERS))('%s: sends its format, retries, and keeps only verbatim claims', async (provider) => {
  const { lore, requests } = await start({
    provider,
    fault: (_, earlier) =>
      [
        [429, {}],
        [503, {}],
      ][earlier],
  });
  expect(await lore.enrich()).toMatchObject({ enriched: 1, claims: 1, dropped: 2, tokens: 70, remaining: 0, gaps: [] });
  const [path, headers, body] = PROVIDERS[provider].sent;
  expect(requests[2]).toMatchObject({ path, headers });
  expect(JSON.parse(requests[2].body)).toEqual(body);
});

test("takes another model for one run, and gives another provider neither the usual one's address nor its key", async () => {
  const { lore, requests, repo } = await start({ model: { keyVariable: 'OPENAI_API_KEY' } });
  await lore.enrich({ model: 'other' });
  expect(JSON.parse(requests[0].body).model).toBe('other');
  const local = await serve((response, { body }) =>
    response.end(JSON.stringify(PROVIDERS.ollama.reply(answerTo(body)))),
  );
  setVariables({ OLLAMA_HOST: local.url });
  await expect(lore.enrich({ provider: 'ollama' })).rejects.toThrow('Give both');
  expect(await lore.enrich({ provider: 'ollama', model: 'small', redo: true })).toMatchObject({
    model: 'ollama/small',
    enriched: 1,
  });
  expect(local.requests[0].headers.authorization).toBeUndefined();
  await expect((await repo.mcp(['--allow-enrich'])).call('enrich', { model: 'costly' })).rejects.toThrow(
    'Only the user',
  );
});

test('claims show as inferred, feed evidence, and go when their text does', async () => {
  const { lore, repo, project } = await start();
  await lore.enrich();
  const notes = async () => (await lore.read({ targets: ['issue:1'] })).items[0].notes.slice(1);
  expect(await notes()).toEqual([
    'summary, inferred by a model: "Retries are capped."',
    'constraint, inferred by a model from issue:1: "At most three calls."',
  ]);
  const commits = [{ hash: 'a'.repeat(40), message: 'Fixes #1' }];
  expect((await discussionEvidence(project, { commits }, CALL)).evidence).toMatchObject([
    { ref: 'issue:1', quote: QUOTE },
  ]);
  expect(await lore.enrich()).toMatchObject({ calls: 0 });
  await seed(repo.root, [issue(1, 'Locked out of checkout', BODY.replace('Three', 'Seven'))]);
  expect(await notes()).toEqual([]);
  expect(await lore.enrich()).toMatchObject({ calls: 1, claims: 0, dropped: 3 });
});

test('a dry run shows exactly what is then sent, with no name, bot or excluded file', async () => {
  const { lore, repo, requests, url } = await start();
  repo.write({ '.mcpignore': 'private/' });
  const comments = [
    comment(1, 'Coverage fell', { author: 'cover[bot]' }),
    comment('r2', 'Formula', { path: 'private/a.ts' }),
  ];
  await seed(repo.root, [issue(1, 'Locked out of checkout', BODY, { comments, author: 'first-account' })]);
  const dry = await (await repo.open({ offline: true, readOnly: true })).enrich({ dryRun: true });
  expect([dry.destination, dry.calls, requests]).toEqual([url, 1, []]);
  await lore.enrich();
  expect(JSON.parse(requests[0].body).messages.map(({ content }) => content)).toEqual([
    dry.prompts[0].system,
    dry.prompts[0].user,
  ]);
  expect(requests[0].body).not.toMatch(/Coverage|Formula|first-account/);
});

test('limits and a kill stop it, and the next run does the rest once', async () => {
  const running = {};
  const { lore, repo, requests } = await start({
    count: 6,
    fault: (_, earlier) => void (earlier === 4 && running.child.kill('SIGKILL')),
  });
  expect(await lore.enrich({ maxTokens: 1000 })).toMatchObject({
    calls: 0,
    remaining: 6,
    gaps: [{ code: 'enrich-cut-short' }],
  });
  expect(await lore.enrich({ maxCalls: 2 })).toMatchObject({
    calls: 2,
    remaining: 4,
    gaps: [{ code: 'enrich-cut-short' }],
  });
  running.child = spawn(process.execPath, [CLI, '-C', repo.root, 'enrich'], { stdio: 'ignore' });
  await once(running.child, 'exit');
  expect(await lore.enrich()).toMatchObject({ calls: 2, remaining: 0, gaps: [] });
  expect(requests.map(({ body }) => /issue:(\d)/.exec(body)[1]).join('')).toBe('1234556');
});

test('a refused prompt or an unusable answer holds up no other discussion', async () => {
  const faults = { 'issue:1': [400, { error: { message: 'too long' } }], 'issue:2': [200, openai('I cannot.')] };
  const { lore } = await start({ count: 4, fault: ({ body }) => faults[/issue:\d/.exec(body)[0]] });
  const first = await lore.enrich({ maxCalls: 2 });
  expect(first).toMatchObject({ enriched: 0, failed: true });
  expect(first.gaps[0].message).toMatch(/Nothing was stored for issue:1, issue:2. The answer was not the JSON/);
  expect(await lore.enrich({ maxCalls: 2 })).toMatchObject({ enriched: 2, remaining: 2, failed: false });
});

test('the key is in no error, follows no redirect, and goes to no other server unless it is named', async () => {
  const other = await serve((response, { body }) => response.end(JSON.stringify(openai(answerTo(body)))));
  const faults = [
    [401, { error: { message: `Bad key ${KEY}` } }],
    [307, {}, { location: other.url }],
  ];
  const { lore, repo } = await start({ fault: (_, earlier) => faults[earlier] });
  await expect(lore.enrich()).rejects.toThrow('401: Bad key [key]. Set OPENAI_API_KEY');
  await expect(lore.enrich()).rejects.toThrow('Redirects are not followed');
  await storeCredential('OTHER_KEY', 'stored', false);
  for (const keyVariable of [undefined, 'OTHER_KEY']) {
    setUserSettings({ model: { provider: 'compatible', name: 'm', url: other.url, keyVariable } });
    await (await repo.open()).enrich({ redo: true });
  }
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, 'Bearer stored']);
});

test('nothing is sent offline or read-only, and a repository cannot choose the model', async () => {
  const { repo, requests, url } = await start();
  await expect((await repo.open({ offline: true })).enrich()).rejects.toMatchObject({ code: 'refused' });
  await expect((await repo.open({ readOnly: true })).enrich()).rejects.toMatchObject({ code: 'read-only' });
  setUserSettings({});
  repo.write({ 'codelore.json': JSON.stringify({ model: { provider: 'openai', name: 'm', url } }) });
  await expect((await repo.open()).enrich()).rejects.toThrow(/No text model is chosen, and there is no default/);
  expect(requests).toEqual([]);
});

describe('an adapter module', () => {
  const adapt = (source) => writeFiles(process.env.CODELORE_HOME, { 'config/adapter.mjs': source });
  const model = { provider: 'adapter', module: 'adapter.mjs' };

  test('is found beside the settings and gets the prompt', async () => {
    const { lore, requests } = await start({ model });
    adapt(
      `const QUOTE = '${QUOTE}'; const answerTo = ${answerTo}; export const complete = ({ user }) => answerTo(user);`,
    );
    expect(await lore.enrich()).toMatchObject({ model: 'adapter/m', claims: 1 });
    expect(requests).toEqual([]);
  });

  test.each([{ requestsPerMinute: 2 }, { tokensPerMinute: 250 }])(
    'waits under %o until the minute is over',
    async (limit) => {
      adapt('export const complete = () => ({ text: "ok", tokens: 100 });');
      vi.useFakeTimers({ toFake: ['Date'] });
      onTestFinished(() => vi.useRealTimers());
      const chat = chatModel({ settings: userSettings.parse({ model: { ...model, ...limit } }), offline: false });
      const ask = (signal = CALL.signal) => chat.complete({ system: '', user: 'Hi', maxOutputTokens: 100 }, signal);
      await ask();
      await ask();
      await expect(ask(AbortSignal.timeout(50))).rejects.toMatchObject({ name: 'AbortError' });
      vi.setSystemTime(Date.now() + 60_001);
      expect(await ask()).toEqual({ text: 'ok', tokens: 100, truncated: false });
    },
  );
});
