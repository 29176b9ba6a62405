// What the mock forges share: a table of routes, paging, injected faults, and a repository that points at them.

import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { createRepo, setUserSettings, tempFolder, writeFiles } from '../../support/repo.ts';
import { serve } from '../models/service.ts';

/** Built in parts, so that no scanner takes it for a key. */
export const TOKEN = ['test', 'token', 'of', 'the', 'forge'].join('-');

function match(route, method, path) {
  const pattern = route.replace(/\{(\w+)\}/g, (_, name) => `(?<${name}>${/number|iid/.test(name) ? '\\d+' : '[^/]+'})`);
  const found = new RegExp(`^${pattern}$`).exec(`${method} ${path}`);
  return found && Object.fromEntries(Object.entries(found.groups ?? {}).map(([k, v]) => [k, decodeURIComponent(v)]));
}

/**
 * A route gets `{ params, query, body, headers }` and gives `{ status, body, headers }`, or nothing for a 404; add to
 * `routes` to extend a mock. A list in `rows` is paged. `intercept` sees each request first, and may give a reply,
 * `'hang up'` or a promise. `conform` checks each exchange; what it or a route throws fails the test.
 */
export async function startForge(
  world,
  routes,
  { conform = (_route, _request, reply) => reply, rewrite = (path) => path },
) {
  const problems = [];
  const forge = { world, routes, url: '', requests: [], pageSize: 100, intercept: undefined };

  function paged(rows, { url, query }) {
    const size = Math.min(forge.pageSize, Number(query.per_page ?? 20));
    const page = Number(query.page ?? 1);
    const body = rows.slice((page - 1) * size, page * size);
    const total = { 'x-total': `${rows.length}` };
    if (page * size >= rows.length) return { body, headers: total };
    const next = new URL(url.href.replace(`/repos/${world.path}/`, `/repositories/${world.id}/`));
    next.searchParams.set('page', `${page + 1}`);
    return { body, headers: { ...total, link: `<${next}>; rel="next"`, 'x-next-page': `${page + 1}` } };
  }

  async function answer(request) {
    for (const [route, handle] of Object.entries(routes)) {
      const params = match(route, request.method, rewrite(request.url.pathname));
      if (!params) continue;
      const given = (await handle({ ...request, params })) ?? { status: 404, body: { message: 'Not Found' } };
      return conform(
        route,
        { ...request, params },
        { status: 200, ...(given.rows ? paged(given.rows, request) : given) },
      );
    }
    throw new Error('no such route');
  }

  const { url } = await serve(async (response, { path, headers, body }) => {
    const url = new URL(path, forge.url);
    const query = Object.fromEntries(url.searchParams);
    const request = {
      method: response.req.method,
      url,
      path: url.pathname,
      query,
      headers,
      body: body ? JSON.parse(body) : undefined,
    };
    forge.requests.push(request);
    const failed = (error) => {
      problems.push(`${request.method} ${path}: ${error.message}`);
      return { status: 400, body: {} };
    };
    const reply = (await forge.intercept?.(request)) ?? (await answer(request).catch(failed));
    if (reply === 'hang up') return void response.destroy();
    const type = reply.text === undefined ? 'application/json' : 'text/plain';
    response.writeHead(reply.status ?? 200, {
      'content-type': type,
      date: new Date(world.now()).toUTCString(),
      ...reply.headers,
    });
    response.end(reply.text ?? JSON.stringify(reply.body));
  });
  onTestFinished(() => expect(problems).toEqual([]));
  return Object.assign(forge, { url, answer });
}

export function setVariables(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

/** Puts stand-ins for `gh` and `glab` first on PATH. By default neither is logged in. */
export function standIns(script = 'exit 1') {
  const folder = tempFolder();
  for (const name of ['gh', 'glab']) {
    writeFiles(folder, { [name]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(folder, name), 0o755);
  }
  setVariables({ PATH: folder + delimiter + process.env.PATH });
}

/** Turns offline mode off, and makes the mock the repository's origin and the user's only configured forge. */
export function repoOn(forge, { token = true, repo = createRepo(), settings = {} } = {}) {
  const host = new URL(forge.url).host;
  const forges = [{ host, kind: forge.kind, url: forge.url, tokenVariable: 'FORGE_TOKEN' }];
  setUserSettings({ forges, embeddings: { provider: 'none' }, ...settings });
  standIns();
  setVariables({ CODELORE_OFFLINE: '', FORGE_TOKEN: token ? TOKEN : '' });
  repo.git('remote', 'add', 'origin', `${forge.url}/${forge.world.path}.git`);
  return repo;
}
