// A real repository in a temporary folder, and each way into codelore for it.
import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { open } from '../../dist/js/index.js';

export const CLI = resolve('dist/js/codelore.js');

export function tempFolder() {
  return mkdtempSync(join(process.env.CODELORE_TEST_SANDBOX, 'case-'));
}

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/** Writes the user's config.json for this test. */
export function setUserSettings(settings) {
  writeFiles(process.env.CODELORE_HOME, { 'config/config.json': JSON.stringify(settings) });
}

export function useRealModel() {
  setUserSettings({ embeddings: { folder: process.env.CODELORE_TEST_MODEL } });
}

export function runCli(args, { input = '', env = {}, cwd } = {}) {
  return new Promise((done) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 1e9 };
    const child = execFile(process.execPath, [CLI, ...args], options, (_error, stdout, stderr) =>
      done({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin.on('error', () => {}).end(input);
  });
}

/** The official client on a real `codelore serve`. `call` gives the answer's text, and throws a tool's error. */
async function connect(serveArgs, { env = {}, client: clientOptions, before } = {}) {
  const client = new Client({ name: 'test', version: '1' }, clientOptions);
  const args = [CLI, 'serve', ...serveArgs];
  const transport = new StdioClientTransport({ command: process.execPath, args, env: { ...process.env, ...env } });
  before?.(client);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  };
  return { client, transport, call };
}

export function repoAt(root) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'core.autocrlf=false'];
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: root, encoding: 'utf8', stdio: 'pipe' }).trim();
  return {
    root,
    git,
    write: (files) => writeFiles(root, files),
    read: (path) => readFileSync(join(root, path), 'utf8'),
    remove: (path) => rmSync(join(root, path), { recursive: true }),
    /** Writes the files, commits everything and gives the hash. */
    commit(message, files = {}, ...args) {
      writeFiles(root, files);
      git('add', '--all');
      git('commit', '--quiet', '--allow-empty', '--message', message, ...args);
      return git('rev-parse', 'HEAD');
    },
    async open(options) {
      const lore = await open(root, options);
      onTestFinished(() => lore.close());
      return lore;
    },
    cli: (args, options) => runCli(['-C', root, ...args], options),
    mcp: (args = [], options) => connect([root, ...args], options),
  };
}

/** The files are committed, unless `git` is false. */
export function createRepo(files = {}, { git = true, name = 'root' } = {}) {
  const repo = repoAt(join(tempFolder(), name));
  mkdirSync(repo.root, { recursive: true });
  repo.write(files);
  if (git) {
    repo.git('init', '--quiet', '--initial-branch=main');
    repo.commit('Start');
  }
  return repo;
}
