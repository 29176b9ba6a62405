// The remote providers, against loopback mocks.
import { inspect } from 'node:util';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { PROVIDERS } from '../../../src/platform/models/providers.ts';
import { remoteEmbedder } from '../../../src/platform/models/remote.ts';
import { type Handler, type Received, serve } from './service.ts';

const KEY = 'not-a-real-key';
const KEYS = { OPENAI_API_KEY: KEY, GEMINI_API_KEY: KEY };

const SERVICES = [
  {
    provider: 'openai',
    variable: 'OPENAI_BASE_URL',
    path: '/embeddings',
    credentials: [`Bearer ${KEY}`, undefined],
    body: { model: 'small', input: ['a'], encoding_format: 'float' },
    batches: [128, 2],
    answer: (vectors: number[][]) => ({ data: vectors.map((embedding, index) => ({ index, embedding })).reverse() }),
  },
  {
    provider: 'gemini',
    variable: 'GOOGLE_GEMINI_BASE_URL',
    path: '/v1beta/models/small:batchEmbedContents',
    credentials: [undefined, KEY],
    body: { requests: [{ model: 'models/small', content: { parts: [{ text: 'a' }] }, taskType: 'RETRIEVAL_QUERY' }] },
    batches: [100, 30],
    answer: (vectors: number[][]) => ({ embeddings: vectors.map((values) => ({ values })) }),
  },
  {
    provider: 'ollama',
    variable: 'OLLAMA_HOST',
    path: '/api/embed',
    credentials: [undefined, undefined],
    body: { model: 'small', input: ['a'], truncate: true },
    batches: [32, 32, 32, 32, 2],
    answer: (embeddings: number[][]) => ({ embeddings }),
  },
] as const;

function textsOf({ body }: Received): string[] {
  const sent: { input?: string[]; requests: { content: { parts: [{ text: string }] } }[] } = JSON.parse(body);
  return sent.input ?? sent.requests.map(({ content }) => content.parts[0].text);
}

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

describe.each(SERVICES)('$provider', ({ provider, variable, path, credentials, body, batches, answer }) => {
  const send =
    (vectors: number[][]): Handler =>
    (response) =>
      response.end(JSON.stringify(answer(vectors)));
  const sendLengths: Handler = (response, request, earlier) =>
    send(textsOf(request).map((text) => [text.length, 1]))(response, request, earlier);
  const start = async (handle: Handler) => {
    const { url, requests } = await serve(handle);
    return { requests, embedder: remoteEmbedder({ provider, model: 'small' }, { ...KEYS, [variable]: `${url}/` }) };
  };

  test('sends the documented request, and normalises the answer', async () => {
    const { embedder, requests } = await start(send([[3, 4]]));
    expect(await embedder.embed(['a'], 'query')).toEqual([Float32Array.of(0.6, 0.8)]);
    expect(
      requests.map((sent) => [
        sent.path,
        sent.headers.authorization,
        sent.headers['x-goog-api-key'],
        JSON.parse(sent.body),
      ]),
    ).toEqual([[path, ...credentials, body]]);
  });

  test('splits at its batch limit and keeps the order', async () => {
    const { embedder, requests } = await start(sendLengths);
    const texts = Array.from({ length: 130 }, (_, index) => 'x'.repeat(index + 1));
    const vectors = await embedder.embed(texts, 'document');
    expect(requests.map((request) => textsOf(request).length)).toEqual(batches);
    expect(vectors.map(([x = 0, y = 1]) => Math.round(x / y))).toEqual(texts.map(({ length }) => length));
  });

  test('sends no empty or overlong text', async () => {
    const { embedder, requests } = await start(sendLengths);
    await embedder.embed(['', `a${'😀'.repeat(5000)}`], 'document');
    expect(requests.map(textsOf)).toEqual([[' ', `a${'😀'.repeat(499)}`]]);
  });

  test('tries again after 429, 503 and a cut connection', async () => {
    const { embedder, requests } = await start((response, request, earlier) => {
      if (earlier === 0) response.destroy();
      else if (earlier < 3) response.writeHead(earlier === 1 ? 429 : 503, { 'retry-after': '0' }).end();
      else sendLengths(response, request, earlier);
    });
    expect(await embedder.embed(['a'], 'query')).toHaveLength(1);
    expect(requests).toHaveLength(4);
  });

  test.each<[string, string, number, Handler]>([
    ['a lasting 429', 'answered 429', 4, (response) => response.writeHead(429, { 'retry-after': '0' }).end()],
    ['an hour to wait', 'answered 429', 1, (response) => response.writeHead(429, { 'retry-after': '3600' }).end()],
    ['an unknown model', '404: no model', 1, (response) => response.writeHead(404).end('{"error":"no model"}')],
    ['a redirect', 'not followed', 1, (response) => response.writeHead(307, { location: '/elsewhere' }).end()],
    ['malformed JSON', 'not a list of vectors', 1, (response) => response.end('{"data": [')],
    ['empty vectors', 'not a list of vectors', 1, send([[], []])],
    ['a wrong count', '1 vectors for 2 texts', 1, send([[1]])],
    ['uneven vectors', 'differ in length', 1, send([[1], [1, 2]])],
  ])('reports %s', async (_, reason, attempts, handle) => {
    const { embedder, requests } = await start(handle);
    await expect(embedder.embed(['a', 'b'], 'document')).rejects.toMatchObject({
      code: 'model-failed',
      message: expect.stringContaining(reason),
    });
    expect(requests).toHaveLength(attempts);
  });

  test('gives up on a silent service', async () => {
    const { embedder } = await start(() => vi.advanceTimersByTime(60_000));
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    await expect(embedder.embed(['a'], 'query')).rejects.toThrow('no answer came in time');
  });

  test('an abort is not reported as a failure', async () => {
    const controller = new AbortController();
    const { embedder } = await start(() => controller.abort());
    await expect(embedder.embed(['a'], 'query', controller.signal)).rejects.toMatchObject({ name: 'AbortError' });
  });
});

test.each(['openai', 'gemini'] as const)('a key that %s quotes stays out of the error', async (provider) => {
  const { url } = await serve((response) => response.writeHead(401).end(`{"error":{"message":"Bad key ${KEY}."}}`));
  const embedder = remoteEmbedder({ provider, model: 'small', url }, KEYS);
  const printed = await embedder.embed(['a'], 'query').catch((error: unknown) => inspect(error));
  expect(printed).toContain(`401: Bad key [key]. Check ${provider.toUpperCase()}_API_KEY.`);
  expect(printed).not.toContain(KEY);
});

test('without a key, only a server that the user named is asked', async () => {
  const { url, requests } = await serve((response) => response.end('{"data":[{"embedding":[1]}]}'));
  await remoteEmbedder({ provider: 'openai', model: 'small', url }, {}).embed(['a'], 'query');
  expect(requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);

  const fetch = vi.fn();
  vi.stubGlobal('fetch', fetch);
  const embedder = remoteEmbedder({ provider: 'openai', model: 'small' }, {});
  await expect(embedder.embed(['a'], 'query')).rejects.toThrow('Set OPENAI_API_KEY');
  expect(fetch).not.toHaveBeenCalled();
});

test('gemini-embedding-2 gets its task in the text', () => {
  const model = 'models/gemini-embedding-2';
  expect(PROVIDERS.gemini.request(model, ['a'], 'document').body).toEqual({
    requests: [{ model, content: { parts: [{ text: 'title: none | text: a' }] } }],
  });
});

test.each([
  ['box', 'http://box:11434'],
  ['box:80/ollama', 'http://box:80/ollama'],
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  [':9000', 'http://127.0.0.1:9000'],
  ['[::1]', 'http://[::1]:11434'],
  ['https://box', 'https://box'],
])('OLLAMA_HOST=%s means %s', (value, url) => {
  expect(PROVIDERS.ollama.expandUrl?.(value)).toBe(url);
});

test.each(['not a url', 'ftp://box', 'http://me:secret@box', 'http://box?key=secret'])('%s is no address', (url) => {
  expect(() => remoteEmbedder({ provider: 'openai', model: 'small' }, { OPENAI_BASE_URL: url })).toThrow(
    /^Set OPENAI_BASE_URL to an http or https address with no password or query in it\.$/,
  );
});
