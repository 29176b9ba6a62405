// The peer, @colbymchenry/codegraph, with its telemetry, update checks and downloads off.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { scratchFolder } from '../checkout.mjs';
import { run } from './programs.mjs';

const PACKAGE = '@colbymchenry/codegraph';
const VERSION = '1.6.1';
const SWITCHES = [
  'DO_NOT_TRACK',
  'NO_COLOR',
  'CI',
  ...['UPDATE_CHECK', 'DOWNLOAD', 'INSTALL_REFRESH'].map((name) => `CODEGRAPH_NO_${name}`),
];
const CALL_SITES = `select caller.file_path as path, edges.line from nodes callee
  join edges on edges.target = callee.id and edges.kind = 'calls' join nodes caller on caller.id = edges.source
  where callee.file_path = ? and callee.name = ? and ? between callee.start_line and callee.end_line`;

function install() {
  const cwd = scratchFolder('peer');
  console.error(`Installing ${PACKAGE} ${VERSION} into a temporary folder.`);
  run({ command: 'npm', args: ['install', '--prefix', cwd, '--ignore-scripts', `${PACKAGE}@${VERSION}`], cwd });
  return cwd;
}

/** `folder` is one in which the peer was installed with npm. */
export function codegraph(folder = install()) {
  // Its own launcher is started directly, so that the npm shim's start-up does not count against it.
  const manifest = createRequire(join(realpathSync(folder), '/')).resolve(
    `${PACKAGE}-${process.platform}-${process.arch}/package.json`,
  );
  const { version } = JSON.parse(readFileSync(manifest, 'utf8'));
  if (version !== VERSION) throw new Error(`${folder} holds ${PACKAGE} ${version}, not ${VERSION}.`);
  const env = {
    ...Object.fromEntries(SWITCHES.map((name) => [name, '1'])),
    PATH: process.env.PATH,
    HOME: scratchFolder('home'),
    CODEGRAPH_TELEMETRY: '0',
    CODEGRAPH_DAEMON_IDLE_TIMEOUT_MS: '2000',
  };
  const program = (root, ...args) => ({ command: join(dirname(manifest), 'bin/codegraph'), args, env, cwd: root });

  function index(root) {
    if (existsSync(join(root, '.codegraph'))) return program(root, 'sync', '.');
    return program(root, 'init', '-y', '.');
  }

  async function open(root) {
    run(index(root));
    const database = new DatabaseSync(join(root, '.codegraph/codegraph.db'), { readOnly: true });
    return {
      close: () => database.close(),
      callers: ({ path, name, line }) => database.prepare(CALL_SITES).all(path, name, line),
      search(query) {
        const headings = run(program(root, 'explore', '--', query)).matchAll(/^\*\*`([^`]+)`\*\*/gm);
        return Array.from(headings, ([, path]) => ({ path, startLine: 1, endLine: Number.POSITIVE_INFINITY }));
      },
    };
  }
  return { name: 'codegraph', program, index, open };
}
