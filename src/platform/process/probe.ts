// Starts a server and performs the MCP handshake as a client would.
import { z } from 'zod';
import { LoreError } from '../../core/errors.ts';
import { parseJson } from '../../core/parse-json.ts';
import { clip } from '../../core/text.ts';
import { VERSION } from '../config/version.ts';
import { maskSecrets } from '../secrets/mask.ts';
import type { Launch } from './launch.ts';
import { type Conversation, withLineSession } from './line-session.ts';

export interface Probed {
  instructions: string;
  tools: { name: string }[];
  /** The time until the tool list arrived. */
  milliseconds: number;
}

const WAIT_SECONDS = 30;
const message = z.object({
  id: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
  result: z
    .object({
      instructions: z.string().default(''),
      tools: z.array(z.looseObject({ name: z.string() })).default([]),
      isError: z.boolean().optional(),
      content: z.array(z.object({ text: z.string() })).default([]),
    })
    .prefault({}),
});

async function ask(
  { send, receive }: Conversation,
  method: string,
  params: object = {},
): Promise<z.output<typeof message>['result']> {
  send(JSON.stringify({ jsonrpc: '2.0', id: method, method, params }));
  for (;;) {
    const reply = message.safeParse(parseJson(await receive())).data;
    if (!reply) throw new Error('it printed something other than MCP');
    if (reply.id !== method) continue;
    if (reply.error || reply.result.isError) throw new Error(reply.error?.message ?? reply.result.content[0]?.text);
    return reply.result;
  }
}

/** With `callsTool`, the server must also be able to open its project. It is kept off the network. */
export async function probe(
  { command, args, env }: Launch,
  { cwd, signal, callsTool }: { cwd: string; signal: AbortSignal; callsTool?: boolean },
): Promise<Probed> {
  const started = performance.now();
  const late = AbortSignal.timeout(WAIT_SECONDS * 1000);
  const options = { cwd, env: { ...env, CODELORE_OFFLINE: '1' }, signal: AbortSignal.any([signal, late]) };
  return withLineSession(command, args, options, async (server) => {
    const hello = {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'codelore', version: VERSION },
    };
    const { instructions } = await ask(server, 'initialize', hello);
    server.send(JSON.stringify({ jsonrpc: '2.0', method: 'notifications/initialized' }));
    const { tools } = await ask(server, 'tools/list');
    const milliseconds = Math.round(performance.now() - started);
    if (callsTool && tools.some(({ name }) => name === 'brief'))
      await ask(server, 'tools/call', { name: 'brief', arguments: { section: 'status' } });
    return { instructions, tools, milliseconds };
  }).catch((error: Error) => {
    signal.throwIfAborted();
    const why = late.aborted ? `no answer in ${WAIT_SECONDS} s` : clip(maskSecrets(error.message), 400);
    throw new LoreError('program-failed', `The server does not work: ${why.replace(/\.$/, '')}.`);
  });
}

/** The smallest environment that any client passes to a server, which is that of Codex. */
export function bareEnvironment(): Record<string, string> {
  const passed = /^(?:HOME|PATH|TMPDIR|TEMP|USERPROFILE|APPDATA|LOCALAPPDATA|SYSTEMROOT)$/i;
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value = '']) => (passed.test(name) ? [[name, value]] : [])),
  );
}
