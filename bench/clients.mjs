// Has the official MCP client and real agent programs ask about real repositories, each from a cold start.
import { readFileSync } from 'node:fs';
import { Command, Option } from 'commander';
import { AGENTS, runAgent } from './agents/launch.mjs';
import { asksForRepeat } from './agents/scripted-model.mjs';
import { checkout } from './checkout.mjs';
import { codelore } from './compare/codelore.mjs';
import { connect, elapsed } from './compare/programs.mjs';

/** For each repository, calls with the texts that their answers must hold. */
const SCRIPTS = JSON.parse(readFileSync(new URL('agents/questions.json', import.meta.url), 'utf8'));
const CLIENTS = ['official', ...Object.keys(AGENTS)];

const command = new Command('node bench/clients.mjs')
  .argument('[names...]', 'Repositories', Object.keys(SCRIPTS))
  .requiredOption('--corpora <folder>', 'Holds a clone of each repository under its short name')
  .requiredOption('--clients <folder>', 'Where npm installed @openai/codex, @google/gemini-cli and opencode-ai')
  .addOption(new Option('--client <names...>', 'Which to run').choices(CLIENTS).default(CLIENTS))
  .option('--model <folder>', 'A copy of the embedding model (default: rank by words alone)')
  .option('--show', 'Print each answer as the model got it')
  .parse();
const { corpora, clients, client: chosen, model, show } = command.opts();

async function askDirectly(server, calls) {
  const { call, close } = await connect(server);
  const results = [];
  let asked = 0;
  for (; results.length < calls.length; asked++) {
    const { tool, input } = calls[results.length];
    const answer = await call(tool, input).catch((error) => error.message);
    if (!asksForRepeat(answer, asked)) results.push(answer);
  }
  await close();
  return { results, repeats: asked - results.length };
}

for (const name of command.processedArgs[0]) {
  const calls = SCRIPTS[name] ?? command.error(`Choose from ${Object.keys(SCRIPTS).join(', ')}.`);
  const root = checkout(corpora, name);
  for (const client of chosen) {
    const tool = codelore({ vectors: Boolean(model), model });
    const server = { ...tool.program(root, 'serve'), env: { CODELORE_HOME: tool.home } };
    const { ms, value } = await elapsed(() =>
      client === 'official'
        ? askDirectly(server, calls)
        : runAgent(client, { clients, cwd: root, calls, servers: { codelore: server } }),
    );
    const isRight = ({ expect }, index) => expect.every((text) => value.results[index]?.includes(text));
    const right = calls.filter(isRight).length;
    console.log(
      `${name.padEnd(8)}${client.padEnd(10)}${right} of ${calls.length} right in ${(ms / 1000).toFixed(1)} s, ${value.repeats} asked again`,
    );
    for (const [index, call] of calls.entries()) {
      if (show || !isRight(call, index))
        console.log(`\n> ${call.tool} ${JSON.stringify(call.input)}\n${value.results[index] ?? 'No answer.'}`);
    }
    if (value.error || value.results.length < calls.length) console.log(value.error?.message ?? value.output);
    if (value.error || right < calls.length) process.exitCode = 1;
  }
}
