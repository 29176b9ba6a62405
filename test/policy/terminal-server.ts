// A server with a terminal of its own, as the HTTP one is. It runs `node mark.js NAME` for each `client:NAME` argument,
// all that are joined by `+` at once, and prints how each call ended.
import { createService } from '../../src/mcp/service.ts';
import { terminalAsker } from '../../src/policy/terminal.ts';

const [root, ...steps] = process.argv.slice(2);
const service = createService({ root, terminal: terminalAsker({ onQuit: () => console.log('[quit]') }) });
const run = (await service.offered()).find(({ tool }) => tool === 'run');
const call = { via: 'rest', signal: new AbortController().signal, patience: 0, progress() {} };

async function request(step) {
  const [id, name] = step.split(':');
  const args = ['mark.js', name, ...(name === 'long' ? [`${'more\n'.repeat(50)}the end`] : [])];
  const ended = await service.call(run, { command: 'node', args }, { id }, call).catch((error) => error);
  console.log(`[${name} ${ended.code ?? 'ran'}]`);
}

for (const step of steps) await Promise.all(step.split('+').map(request));
await service.close();
