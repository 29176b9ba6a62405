// Starts a real agent program with a scratch home, no account and no telemetry, against a scripted model.
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { stringify as toml } from 'smol-toml';
import { scratchFolder } from '../checkout.mjs';
import { scriptedModel } from './scripted-model.mjs';

const TIMEOUT_MS = 240_000;

/** For each program: its settings files, environment and arguments, given the model's address and MCP servers. */
export const AGENTS = {
  codex: (url, servers) => ({
    files: {
      '.codex/config.toml': toml({
        model: 'scripted',
        model_provider: 'scripted',
        check_for_update_on_startup: false,
        analytics: { enabled: false },
        feedback: { enabled: false },
        features: { plugins: false, apps: false },
        model_providers: { scripted: { name: 'scripted', base_url: `${url}/v1`, wire_api: 'responses' } },
        mcp_servers: mapValues(servers, (server) => ({ ...server, required: true })),
      }),
    },
    args: ['exec', '--json', '--skip-git-repo-check', 'go'],
  }),
  gemini: (url, servers) => ({
    files: {
      '.gemini/settings.json': JSON.stringify({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
        mcpServers: mapValues(servers, (server) => ({ ...server, trust: true })),
      }),
    },
    env: { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    args: ['--model', 'gemini-2.5-flash', '--prompt', 'go'],
  }),
  opencode: (url, servers) => ({
    files: {
      '.config/opencode/opencode.json': JSON.stringify({
        autoupdate: false,
        share: 'disabled',
        snapshot: false,
        model: 'scripted/scripted',
        provider: {
          scripted: { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${url}/v1` }, models: { scripted: {} } },
        },
        mcp: mapValues(servers, ({ command, args, env }) => ({
          type: 'local',
          command: [command, ...args],
          environment: env,
        })),
      }),
    },
    env: {
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      npm_config_offline: 'true',
    },
    args: ['run', 'go'],
  }),
};

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}

/**
 * Runs one conversation in `cwd`. `clients` is the folder in which npm installed the programs, and `servers` maps
 * names to `{ command, args, env }`. `prepare(home)` may change the settings before the program starts.
 * With `ownTools`, the calls may name the program's own tools.
 */
export async function runAgent(name, { clients, cwd, calls, servers = {}, prepare, ownTools }) {
  const model = await scriptedModel(calls, ownTools ? '' : undefined);
  const home = scratchFolder('home');
  const { files, env, args } = AGENTS[name](model.url, servers);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  await prepare?.(home);
  const options = {
    cwd,
    env: { PATH: process.env.PATH, HOME: home, DO_NOT_TRACK: '1', ...env },
    timeout: TIMEOUT_MS,
    maxBuffer: 1e8,
  };
  const ended = await new Promise((done) => {
    const program = resolve(clients, 'node_modules/.bin', name);
    execFile(program, args, options, (error, stdout, stderr) => done({ error, output: stdout + stderr })).stdin.end();
  });
  model.close();
  return { ...model.seen, ...ended };
}
