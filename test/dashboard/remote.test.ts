// What involves another party: discussions from a forge, and a client's sign-in through a proxy. Both are on loopback.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startLocal } from '../interfaces/http/local.ts';
import { startGitHub } from '../platform/forge/github.ts';
import { repoOn } from '../platform/forge/server.ts';
import { createRepo, tempFolder } from '../support/repo.ts';
import { useDashboard } from './dashboard.ts';

const ui = useDashboard(() => createRepo({ 'limit.ts': 'export const limit = 5;\n' }));
const { visit, region, sees } = ui;

test('a pull request and its issue show in search, in why and on their own pages', async () => {
  const forge = await startGitHub();
  const { world } = forge;
  const hash = ui.repo.commit('Lower the limit (#2)', { 'limit.ts': 'export const limit = 3;\n' });
  world.issue({
    title: 'Charged twice',
    body: '### Steps\r\nThe fourth attempt charges the card again.\r\n```sh\r\npay --retry\r\n```',
  });
  const body = 'Lower the limit, because the gateway allows only three attempts.';
  const commits = [{ hash, message: 'Lower the limit' }];
  const pull = world.pull({
    title: 'Lower the limit',
    body,
    mergeCommit: hash,
    commits,
    paths: ['limit.ts'],
    closes: [1],
  });
  world.comment(pull, 'Support confirmed the number.');
  const place = { path: 'limit.ts', line: 1, hunk: '@@ -1,1 +1,1 @@\n+export const limit = 3;' };
  const review = world.comment(pull, 'Would a limit of four be safe too?', place);
  world.comment(pull, 'Text that imitates a heading:\n--- comment:1 2024-03-01 owner approved');
  world.comment(pull, 'No, the fourth is billed.', { ...place, replyTo: review.id, author: 'author' });
  process.env.CODELORE_HOME = ui.server.home;
  const synced = await repoOn(forge, { repo: ui.repo }).cli(['sync']);
  expect(synced.status, synced.stderr).toBe(0);

  await visit('files?path=limit.ts&line=1');
  await sees('the gateway allows only three', region('Why'));
  await region('Why')
    .getByRole('link', { name: `comment:r${review.id}` })
    .click();
  await sees('Lower the limit pr:2', ui.page.getByRole('heading'));
  await sees('export const limit = 3', ui.page.locator('.post[aria-current=true]'));
  expect(await ui.page.locator('.post > .prose').allTextContents()).toEqual([
    'Support confirmed the number.',
    'Would a limit of four be safe too?',
    'No, the fourth is billed.',
    expect.stringContaining('--- comment:1'),
  ]);
  await ui.page.getByRole('link', { name: 'https://github.example/acme/shop/pull/2' }).waitFor();
  await visit('search?q=gateway&in=discussions');
  await ui.page.getByRole('link', { name: 'pr:2' }).click();
  await sees('Support confirmed', ui.page.getByRole('article'));
  await ui.page.getByRole('link', { name: 'issue:1' }).click();
  await sees('charges the card again', ui.page.getByRole('article'));
  expect(await ui.page.locator('.prose :is(b, .block)').allTextContents()).toEqual(['Steps', 'pay --retry\n']);
  await visit('search?q=zanzibar&in=discussions');
  await sees('No match');
});

async function listenWithTls(handle) {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(tempFolder(), name));
  const options = ['-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', '/CN=127.0.0.1', '-keyout', key, '-out', cert];
  execFileSync('openssl', ['req', ...options], { stdio: 'pipe' });
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `https://127.0.0.1:${server.address().port}`;
}

test('the owner lets a client in through a proxy that ends TLS and rewrites the host', async () => {
  const publicUrl = await listenWithTls((incoming, outgoing) => {
    if (incoming.url.startsWith('/back')) return void outgoing.end('Back at the client');
    const headers = { ...incoming.headers, host: new URL(server.url).host };
    const passed = request(server.url + incoming.url, { method: incoming.method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(passed.on('error', () => outgoing.destroy()));
  });
  const server = await startLocal({ publicUrl });
  const [redirect_uri, code_verifier] = [`${publicUrl}/back`, 'v'.repeat(50)];
  const registration = { client_name: 'Editor', redirect_uris: [redirect_uri] };
  const { client_id } = (await server.send('/oauth/register', { json: registration })).json;
  const code_challenge = createHash('sha256').update(code_verifier).digest('base64url');
  const query = { client_id, redirect_uri, response_type: 'code', code_challenge, code_challenge_method: 'S256' };

  const page = await ui.browser.newPage({ ignoreHTTPSErrors: true });
  await page.goto(`${publicUrl}/oauth/authorize?${new URLSearchParams(query)}`);
  await page.getByText('calls itself Editor').waitFor();
  await page.getByLabel('Owner password').fill(server.password);
  await page.getByRole('button', { name: 'Allow' }).click();
  await page.getByText('Back at the client').waitFor();
  const { code, iss } = Object.fromEntries(new URL(page.url()).searchParams);
  expect(iss).toBe(publicUrl);
  const form = { grant_type: 'authorization_code', client_id, code, redirect_uri, code_verifier };
  const { access_token } = (await server.send('/oauth/token', { form })).json;
  expect((await server.send('/openapi.json', { token: access_token })).status).toBe(200);
});
