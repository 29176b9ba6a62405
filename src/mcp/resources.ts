// Resources: answers that a user can attach to a conversation without a tool call.
import { ProtocolError, ProtocolErrorCode, type Server, type ServerContext } from '@modelcontextprotocol/server';
import type { Call } from '../core/call.ts';
import type { Operation } from '../operations/operation.ts';
import { answerText, parseInput, perform } from '../operations/perform.ts';
import { OPERATIONS } from '../operations/registry.ts';
import type { Project } from '../project/project.ts';

const { brief, read, status } = OPERATIONS;

const RESOURCES: { name: string; description: string; answers: [unknown, object][] }[] = [
  { name: 'brief', description: 'The project, its commands, and where work stopped', answers: [[brief, {}]] },
  {
    name: 'status',
    description: 'The branch, uncommitted work, the latest commits and the index',
    answers: [
      [brief, { section: 'status' }],
      [status, {}],
    ],
  },
  { name: 'structure', description: 'The folders and files, with sizes', answers: [[read, { targets: ['.'] }]] },
];

const uriOf = (name: string): string => `codelore://${name}`;
const mimeType = 'text/plain';

export interface ResourceService {
  project: () => Promise<Project>;
  /** Whether the caller has the reading tools. Resources give nothing that those would not. */
  mayRead: () => boolean | Promise<boolean>;
  callOf: (context: ServerContext) => Call;
}

export function serveResources(server: Server, { project, mayRead, callOf }: ResourceService): void {
  const offered = async (): Promise<typeof RESOURCES> => ((await mayRead()) ? RESOURCES : []);
  server.registerCapabilities({ resources: {} });
  server.setRequestHandler('resources/list', async () => ({
    resources: (await offered()).map(({ name, description }) => ({ uri: uriOf(name), name, description, mimeType })),
  }));
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
  server.setRequestHandler('resources/read', async ({ params: { uri } }, context) => {
    const resource = (await offered()).find(({ name }) => uriOf(name) === uri);
    if (!resource)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no resource "${uri}". List them.`, { uri });
    const texts: string[] = [];
    for (const [operation, raw] of resource.answers as [Operation, object][]) {
      const input = parseInput(operation, raw);
      texts.push(answerText(operation, input, await perform(await project(), operation, input, callOf(context))));
    }
    return { contents: [{ uri, mimeType, text: texts.join('\n\n') }] };
  });
}
