// The server in the test's own process, where its clock, its terminal and ngrok can be stood in for.
import { onTestFinished } from 'vitest';
import { startHttp } from '../../../src/interfaces/http/server.ts';
import { createRepo } from '../../support/repo.ts';
import { send } from './server.ts';

export async function startLocal(options = {}, repo = createRepo({ 'a.txt': 'one\n' }, { git: false })) {
  const server = await startHttp({ root: repo.root, port: 0, ...options });
  onTestFinished(server.close);
  return { ...server, repo, send: (path, request) => send(server.url + path, request) };
}
