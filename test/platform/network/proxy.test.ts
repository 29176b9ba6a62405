// Requests through a proxy on loopback. The service is on 127.0.0.2, since 127.0.0.1 is never proxied.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { downloadModel } from '../../../src/platform/models/local-files.ts';
import { postJson } from '../../../src/platform/models/post.ts';
import { reasonOf } from '../../../src/platform/network/reason.ts';
import { fetchText } from '../../../src/platform/network/request.ts';
import { createRepo, setUserSettings, tempFolder } from '../../support/repo.ts';
import { setVariables, standIns } from '../forge/server.ts';
import { serve } from '../models/service.ts';

async function listen(server, host) {
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `${host}:${server.address().port}`;
}

/** Answers plain requests itself, and opens a tunnel for a client that has signed in. */
async function startProxy() {
  const seen = [];
  const server = http.createServer((request, response) => {
    seen.push(`${request.method} ${request.url}`);
    response.end('from the proxy');
  });
  server.on('connect', ({ url, headers }, client) => {
    seen.push(`CONNECT ${url}`);
    if (headers['proxy-authorization'] !== `Basic ${btoa('me:word')}`)
      return client.end('HTTP/1.1 407 Sign in\r\n\r\n');
    const target = connect(url.split(':')[1], '127.0.0.2', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    client
      .on('error', () => {})
      .pipe(target.on('error', () => {}))
      .pipe(client);
  });
  const blank = ['http_proxy', 'https_proxy', 'no_proxy'].flatMap((name) => [name, name.toUpperCase()]);
  setVariables(Object.fromEntries(blank.map((name) => [name, ''])));
  return { seen, address: await listen(server, '127.0.0.1') };
}

describe.runIf(process.platform === 'linux')('proxy variables', () => {
  it('apply to models and the download, but not to NO_PROXY or this machine', async () => {
    const { seen, address } = await startProxy();
    const service = `http://${await listen(
      http.createServer((_, response) => response.end('direct')),
      '127.0.0.2',
    )}`;
    const local = await serve((response) => response.end('local'));
    setVariables({ HTTP_PROXY: address, HF_ENDPOINT: service });
    expect((await postJson(`${service}/chat`, {}, {})).text).toBe('from the proxy');
    await expect(downloadModel(tempFolder(), { signal: AbortSignal.timeout(60_000) })).rejects.toThrow();
    expect(seen.slice(0, 2)).toEqual([`POST ${service}/chat`, expect.stringMatching(/^GET .*\/resolve\//)]);
    expect((await postJson(local.url, {}, {})).text).toBe('local');
    for (const exempt of ['.example.com, 127.0.0.2', '*']) {
      setVariables({ no_proxy: exempt });
      expect((await postJson(service, {}, {})).text).toBe('direct');
    }
  });

  it('tunnel a forge over TLS, with a login and an extra certificate', async () => {
    const { seen, address } = await startProxy();
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(tempFolder(), name));
    const kind =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=forge -addext subjectAltName=IP:127.0.0.2';
    execFileSync('openssl', [...kind.split(' '), '-keyout', key, '-out', cert], { stdio: 'pipe' });
    const forge = https.createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
      response.setHeader('content-type', 'application/json').end('[]'),
    );
    const host = await listen(forge, '127.0.0.2');
    setUserSettings({ forges: [{ host, kind: 'gitlab' }] });
    standIns();
    const repo = createRepo();
    repo.git('remote', 'add', 'origin', `https://${host}/acme/shop.git`);
    const env = { CODELORE_OFFLINE: '', HTTPS_PROXY: `http://me:word@${address}`, NODE_EXTRA_CA_CERTS: cert };
    expect(await repo.cli(['tasks', 'board'], { env })).toEqual({
      status: 0,
      stdout: expect.stringContaining('0 open issues'),
      stderr: '',
    });
    expect(seen).toContain(`CONNECT ${host}`);
    setVariables({ HTTPS_PROXY: address });
    expect(await fetchText(`https://${host}`, {}, 60_000).catch(reasonOf)).toMatch(/Proxy.*407/);
  });
});
