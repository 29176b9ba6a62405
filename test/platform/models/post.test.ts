import { expect, it } from 'vitest';
import { postJson } from '../../../src/platform/models/post.ts';
import { serve } from './service.ts';

const exhausted = (retryDelay) => ({
  error: {
    code: 429,
    status: 'RESOURCE_EXHAUSTED',
    details: [
      { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [] },
      { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay },
    ],
  },
});

it("waits as long as the body of Gemini's 429 asks, and gives up at once if that is over a minute", async () => {
  const times = [];
  const replies = [exhausted('1.5s'), {}, exhausted('3600s')];
  const { url } = await serve((response, _, earlier) => {
    times.push(performance.now());
    response.writeHead(replies[earlier].error ? 429 : 200).end(JSON.stringify(replies[earlier]));
  });
  expect((await postJson(url, {}, {})).status).toBe(200);
  expect(times[1] - times[0]).toBeGreaterThan(1490);
  expect([(await postJson(url, {}, {})).status, times.length]).toEqual([429, 3]);
});
