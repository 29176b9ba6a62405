// An MCP server over the operations, for any transport and for both the 2025 and the later protocol.
// service.ts checks permissions and runs a tool, tools.ts derives the tool list, and elicitation.ts asks the user for
// approval. instructions.ts, prompts.ts and resources.ts supply the rest of what a client sees. stdio.ts is one transport,
// and roots.ts asks its client for the project.
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type InputRequiredResult,
  PROTOCOL_VERSION_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Call, Progress } from '../../core/call.ts';
import { LoreError, messageOf } from '../../core/errors.ts';
import { didYouMean, nearest } from '../../core/nearest.ts';
import { VERSION } from '../../platform/config/version.ts';
import { askerByRequest, type Exchange, type Reply, resumableCalls } from './elicitation.ts';
import { servePrompts } from './prompts.ts';
import { serveResources } from './resources.ts';
import type { ClientRoot } from './roots.ts';
import type { Grant, Service } from './service.ts';
import { toolOf } from './tools.ts';

/** Clients give up on a call after 60 s, and a partial answer that says so is worth more than that wait. */
const MAX_WAIT_MS = 25_000;
const ANSWER_WITHIN_MS = 50_000;
const PROGRESS_EVERY_MS = 1000;

const named = z.object({ name: z.string() });
const eliciting = z.object({ elicitation: z.object({ form: z.unknown().optional(), url: z.unknown().optional() }) });

const rooted = z.object({ roots: z.object({}) });

interface ClientFacts {
  name?: string;
  hasForms: boolean;
  hasRoots: boolean;
  isLegacy: boolean;
}

/** A client on the 2025 protocol describes itself once. A later client does so in each request. */
function clientOf(server: Server, { mcpReq }: ServerContext): ClientFacts {
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  const capabilities = envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
  const modes = eliciting.safeParse(capabilities).data?.elicitation;
  return {
    name: named.safeParse(envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion()).data?.name,
    hasForms: !!modes && (!!modes.form || !modes.url),
    hasRoots: rooted.safeParse(capabilities).success,
    isLegacy: !envelope[PROTOCOL_VERSION_META_KEY],
  };
}

function callOf({ signal, current }: Exchange, connection: string | undefined): Call {
  let [sent, last] = [0, 0];
  const progress = ({ label, done, total }: Progress): void => {
    const mcpReq = current()?.mcpReq;
    const progressToken = mcpReq?._meta?.progressToken;
    if (progressToken === undefined || Date.now() - last < PROGRESS_EVERY_MS) return;
    last = Date.now();
    // The protocol requires a number that only rises, but a call may pass through several stages.
    const params = { progressToken, progress: ++sent, message: total > 0 ? `${label}: ${done} of ${total}` : label };
    mcpReq?.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
  return { via: 'mcp', connection, signal, maxWaitMs: MAX_WAIT_MS, answerWithinMs: ANSWER_WITHIN_MS, progress };
}

/** Cheap to make, so HTTP makes one for each request, with that request's grant. */
export function createServer(service: Service, grant: Grant, root?: ClientRoot): Server {
  const server = new Server(
    { name: 'codelore', version: VERSION },
    { capabilities: { tools: {} }, instructions: service.instructions(grant) },
  );
  const askForRoot = async (context: ServerContext): Promise<InputRequiredResult | undefined> => {
    const { hasRoots, isLegacy } = clientOf(server, context);
    return root?.isWanted && hasRoots ? root.ask(server, context, isLegacy) : undefined;
  };
  server.setRequestHandler('tools/list', async () => ({ tools: (await service.tools(grant)).map(toolOf) }));
  server.setRequestHandler('tools/call', async ({ params }, context): Promise<Reply> => {
    const offered = await service.offered();
    const tool = offered.find(({ tool }) => tool === params.name);
    if (!tool) {
      const names = offered.map(({ tool }) => tool);
      const hint = didYouMean(nearest(params.name, names));
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool "${params.name}".${hint}`);
    }
    const question = await askForRoot(context);
    if (question) return question;
    const client = clientOf(server, context);
    const who = { ...grant, name: grant.name ?? client.name };
    const work = async (exchange: Exchange): Promise<CallToolResult> => {
      try {
        // Over HTTP without sessions, only the client's name distinguishes callers that share a token.
        const call = callOf(exchange, grant.connection ?? client.name);
        const { text } = await service.call(tool, params.arguments, who, call, exchange.asker);
        return { content: [{ type: 'text', text }] };
      } catch (error) {
        const text = `${error instanceof LoreError ? error.code : 'failed'}: ${messageOf(error).slice(0, 8000)}`;
        return { isError: true, content: [{ type: 'text', text }] };
      }
    };
    if (client.hasForms && !client.isLegacy)
      return resumableCalls(context, JSON.stringify([grant, params.name, params.arguments]), work);
    const asker = client.hasForms ? askerByRequest(context) : undefined;
    return work({ signal: context.mcpReq.signal, current: () => context, asker });
  });
  serveResources(server, service, grant, askForRoot);
  servePrompts(server, (context) => clientOf(server, context).name);
  return server;
}
