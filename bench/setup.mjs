// Runs `setup` in a scratch home, has each real agent program use the server with no other step, and removes it again.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command, Option } from 'commander';
import { AGENTS, runAgent } from './agents/launch.mjs';
import { checkout, git } from './checkout.mjs';

const CLI = fileURLToPath(new URL('../dist/js/codelore.js', import.meta.url));
const CALLS = [
  { tool: 'brief', input: {}, expect: /flask/i },
  { tool: 'search', input: { query: 'def send_from_directory', mode: 'text' }, expect: /src\/flask\/helpers\.py/ },
  { tool: 'remember', input: { text: 'Saved through a client that setup wired.' }, expect: /memory:\w+/ },
];

const {
  corpora,
  clients,
  client: chosen,
} = new Command('node bench/setup.mjs')
  .requiredOption('--corpora <folder>', 'Holds a clone of flask')
  .requiredOption('--clients <folder>', 'Where npm installed @openai/codex, @google/gemini-cli and opencode-ai')
  .addOption(
    new Option('--client <names...>', 'Which to run').choices(Object.keys(AGENTS)).default(Object.keys(AGENTS)),
  )
  .parse()
  .opts();

/** A program may keep the conversation only on disk, and the hook's text is part of that. */
function mentions(folder, text) {
  return readdirSync(folder, { recursive: true, withFileTypes: true }).some(
    (entry) =>
      entry.isFile() &&
      /\.jsonl?$/.test(entry.name) &&
      readFileSync(join(entry.parentPath, entry.name), 'utf8').includes(text),
  );
}

const root = checkout(corpora, 'flask');
for (const client of chosen) {
  let home;
  const codelore = (...args) =>
    execFileSync(process.execPath, [CLI, '-C', root, ...args], {
      env: { PATH: process.env.PATH, HOME: home, CODELORE_OFFLINE: '1' },
      encoding: 'utf8',
    });
  const prepare = (folder) => {
    home = folder;
    codelore('setup', '--client', client, '--yes');
  };
  const { tools, results, error, output } = await runAgent(client, { clients, cwd: root, calls: CALLS, prepare });
  const right = CALLS.filter(({ expect }, index) => expect.test(results[index] ?? '')).length;
  const hook = mentions(home, 'brief, from codelore') ? 'ran' : 'did not run';
  const doctor = JSON.parse(codelore('doctor', '--json')).checks.find(({ name }) => name === client);
  codelore('setup', '--remove', '--yes');
  const left = git(root, 'status', '--porcelain');
  console.log(
    `${client.padEnd(10)}${tools.length} tools, ${right} of ${CALLS.length} calls right; start hook ${hook}; doctor ${doctor.state}; after --remove ${left || 'clean'}`,
  );
  if (error || right < CALLS.length) console.log(results, error?.message ?? output);
  if (error || right < CALLS.length || left) process.exitCode = 1;
}
