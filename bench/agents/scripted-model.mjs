// A model on loopback that makes a fixed list of tool calls, in the three dialects that agent programs speak.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const DONE = 'All calls are made.';
const MOST_REPEATS = 8;

/** As a real model would, it asks again when an answer says that it comes from a part of the index. */
export const asksForRepeat = (answer, earlier) => earlier < MOST_REPEATS && answer.includes('Still indexing');

const textOf = (content) => (typeof content === 'string' ? content : content.map(({ text }) => text ?? '').join('\n'));

/** Each dialect lists the tools on offer, finds the results so far, and words a call or the last answer as events. */
const DIALECTS = [
  {
    path: /\/responses$/,
    tools: ({ tools = [] }) =>
      tools.flatMap((tool) => tool.tools?.map(({ name }) => ({ name, namespace: tool.name })) ?? [{ name: tool.name }]),
    results: ({ input }) =>
      input.filter(({ type }) => type === 'function_call_output').map(({ output }) => textOf(output)),
    events(call) {
      const item = call
        ? { type: 'function_call', call_id: call.id, ...call.tool, arguments: JSON.stringify(call.input) }
        : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: DONE }] };
      const response = { id: `response-${call?.id}` };
      return [
        { type: 'response.created', response },
        { type: 'response.output_item.done', item },
        { type: 'response.completed', response },
      ];
    },
  },
  {
    path: /\/chat\/completions$/,
    tools: ({ tools = [] }) => tools.map((tool) => ({ name: tool.function.name })),
    results: ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ content }) => textOf(content)),
    events(call) {
      const made = call && {
        index: 0,
        id: call.id,
        type: 'function',
        function: { ...call.tool, arguments: JSON.stringify(call.input) },
      };
      const delta = { role: 'assistant', ...(call ? { tool_calls: [made] } : { content: DONE }) };
      return [{ choices: [{ index: 0, delta, finish_reason: call ? 'tool_calls' : 'stop' }] }];
    },
  },
  {
    path: /:streamGenerateContent/,
    tools: ({ tools = [] }) =>
      tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => ({ name }))),
    results: ({ contents }) =>
      contents
        .flatMap(({ parts }) => parts.flatMap(({ functionResponse }) => functionResponse?.response ?? []))
        .map(({ output, error }) => output ?? error),
    events(call) {
      const part = call ? { functionCall: { ...call.tool, args: call.input } } : { text: DONE };
      return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
    },
  },
];

/**
 * `calls` are `{ tool, input }`, made one per turn. `seen` holds the tools of that server which the program offered,
 * and each call's result as the model got it.
 */
export async function scriptedModel(calls, serverName = 'codelore') {
  const seen = { tools: [], results: [], repeats: 0 };
  const server = createServer(async (request, response) => {
    const dialect = DIALECTS.find(({ path }) => path.test(request.url));
    const body = dialect && (await json(request).catch(() => undefined));
    if (!body) return response.writeHead(404).end();
    const fullName = ({ namespace = '', name = '' }) => `${namespace}_${name}`;
    const offered = dialect.tools(body).filter((tool) => fullName(tool).includes(serverName));
    const all = dialect.results(body);
    const results = all.filter((answer, index) => !asksForRepeat(answer, index));
    // A request without the tools is a side job, such as a title for the conversation.
    if (offered.length > 0)
      Object.assign(seen, { tools: offered.map(({ name }) => name), results, repeats: all.length - results.length });
    const next = calls[results.length];
    const tool = next && offered.find((one) => fullName(one).endsWith(`_${next.tool}`));
    const events = dialect.events(tool && { id: `call_${all.length}`, tool, input: next.input });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    return response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, seen, close };
}
