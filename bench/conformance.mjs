// Runs the MCP conformance scenarios that need no fixture tools against `serve --http`. The suite needs Node 24.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { scratchFolder } from './checkout.mjs';
import { codelore } from './compare/codelore.mjs';
import { reverseProxy, serveHttp } from './http-server.mjs';

const BOTH = ['tools-list', 'prompts-list', 'resources-list', 'dns-rebinding-protection'];
const SCENARIOS = {
  '2025-11-25': ['server-initialize', 'ping', ...BOTH],
  '2026-07-28': ['server-stateless', 'caching', 'http-header-validation', ...BOTH],
};
/** Checks that call tools which only the suite's own example server has. */
const NEED_FIXTURES = [
  'sep-2575-server-rejects-undeclared-capability',
  'sep-2575-missing-capability-http-400',
  'sep-2575-http-server-no-independent-requests-on-stream',
  'sep-2575-server-no-log-without-loglevel',
];

const { suite } = new Command('node bench/conformance.mjs')
  .requiredOption('--suite <folder>', 'Where npm installed @modelcontextprotocol/conformance@0.2.0-alpha.12')
  .parse()
  .opts();

const root = scratchFolder();
writeFileSync(join(root, 'a.ts'), 'export const a = 1;\n');
const server = await serveHttp(codelore(), root);
// The suite sends no token.
const proxy = await reverseProxy(() => ({ url: server.url, headers: { authorization: `Bearer ${server.token}` } }));

async function checksOf(scenario, version) {
  const out = scratchFolder();
  const program = resolve(suite, 'node_modules/.bin/conformance');
  const args = ['server', '--url', `${proxy.url}/mcp`, '--scenario', scenario, '--spec-version', version, '-o', out];
  const error = await new Promise((done) => execFile(process.execPath, [program, ...args], { env: {} }, done));
  const file = readdirSync(out, { recursive: true }).find((name) => name.endsWith('checks.json'));
  if (!file) throw error ?? new Error(`${scenario} wrote no result.`);
  return JSON.parse(readFileSync(join(out, file), 'utf8')).filter(({ status }) => status !== 'INFO');
}

for (const [version, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    const checks = await checksOf(scenario, version);
    const others = checks.filter(({ status }) => status !== 'SUCCESS');
    console.log(`${version}  ${scenario.padEnd(26)}${checks.length - others.length} of ${checks.length} passed`);
    for (const { id, status, errorMessage = '' } of others) {
      const isExcused = NEED_FIXTURES.includes(id) && errorMessage.startsWith('Not testable');
      console.log(`  ${isExcused ? 'needs a fixture tool' : status}: ${id} ${isExcused ? '' : errorMessage}`);
      if (status === 'FAILURE' && !isExcused) process.exitCode = 1;
    }
    if (others.length === checks.length) process.exitCode = 1;
  }
}
proxy.close();
await server.stop();
