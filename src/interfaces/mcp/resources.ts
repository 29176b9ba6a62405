// Resources: answers that a user can attach to a conversation without a tool call.
import {
  type InputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Call } from '../../core/call.ts';
import { NAMED } from '../../operations/registry.ts';
import type { Grant, Service } from './service.ts';

/** `answers` has the input for each operation whose answer it holds. */
const RESOURCES: { name: string; description: string; answers: Record<string, object> }[] = [
  { name: 'brief', description: 'The project, its commands, and where work stopped', answers: { brief: {} } },
  {
    name: 'status',
    description: 'The branch, uncommitted work, the latest commits and the index',
    answers: { brief: { section: 'status' }, status: {} },
  },
  { name: 'structure', description: 'The folders and files, with sizes', answers: { read: { targets: ['.'] } } },
];

const uriOf = (name: string): string => `codelore://${name}`;
const mimeType = 'text/plain';

/** Only a caller that has the reading tools gets them. None of them waits for the index. */
export function serveResources(
  server: Server,
  service: Service,
  grant: Grant,
  askForRoot: (context: ServerContext) => Promise<InputRequiredResult | undefined>,
): void {
  const offered = async (): Promise<typeof RESOURCES> =>
    (await service.tools(grant)).some(({ tool }) => tool === 'read') ? RESOURCES : [];
  server.registerCapabilities({ resources: {} });
  server.setRequestHandler('resources/list', async () => ({
    resources: (await offered()).map(({ name, description }) => ({ uri: uriOf(name), name, description, mimeType })),
  }));
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
  server.setRequestHandler('resources/read', async ({ params: { uri } }, context) => {
    const resource = (await offered()).find(({ name }) => uriOf(name) === uri);
    if (!resource)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no resource "${uri}". List them.`, { uri });
    const question = await askForRoot(context);
    if (question) return question;
    const call: Call = { via: 'mcp', signal: context.mcpReq.signal, maxWaitMs: 0, progress() {} };
    const answers = Object.entries(resource.answers).flatMap(([name, input]) =>
      NAMED.filter(({ method }) => method === name).map((named) => service.call(named, input, grant, call)),
    );
    return { contents: [{ uri, mimeType, text: (await Promise.all(answers)).map(({ text }) => text).join('\n\n') }] };
  });
}
