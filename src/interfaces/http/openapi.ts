// The OpenAPI 3.1 document, derived from the operations.

import { argumentsOf } from '../../operations/arguments.ts';
import type { Named } from '../../operations/registry.ts';
import { VERSION } from '../../platform/config/version.ts';
import { STATUSES } from './failure.ts';
import { LIMITS } from './limits.ts';

const text = { type: 'string' };
const object = (properties: Record<string, object>): object => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
});
const listOf = (properties: Record<string, object>): object => ({ type: 'array', items: object(properties) });
const json = (schema: object): object => ({ 'application/json': { schema } });
const coded = { code: text, message: text };

/** The fields of each result that programs can rely on. A result has other fields too. */
const FIXED: Record<string, Record<string, object>> = {
  search: {
    hits: {
      type: 'array',
      description: 'The best first. A hit in a file has a path and lines; any other has a ref.',
      items: {
        type: 'object',
        properties: { path: text, startLine: { type: 'integer' }, endLine: { type: 'integer' }, ref: text, text },
        required: ['text'],
      },
    },
  },
  read: { items: listOf({ ref: text, text }) },
  trace: {
    edges: listOf({
      from: text,
      to: text,
      site: object({ path: text, line: { type: 'integer' } }),
      certainty: { enum: ['exact', 'likely', 'possible'] },
    }),
  },
  impact: {
    tests: { type: 'array', items: { type: 'object', properties: { path: text, name: text }, required: ['path'] } },
  },
  why: { evidence: listOf({ ref: text, quote: text }) },
  remember: { id: text },
};

const FAILURES: Record<number, string> = {
  401: 'No valid token',
  413: `The body is over ${LIMITS.bodyBytes} bytes`,
  415: 'The body is not application/json',
  429: 'Too many requests; see Retry-After',
  500: 'Any other failure',
};
for (const [code, status] of Object.entries(STATUSES))
  FAILURES[status] = FAILURES[status] ? `${FAILURES[status]}, ${code}` : code;

function pathOf({ tool, method, operation }: Named): [string, object] {
  const all = argumentsOf(operation);
  const required = all.filter(({ isRequired }) => isRequired).map(({ name }) => name);
  const properties = Object.fromEntries(all.map(({ name, isRequired, ...shape }) => [name, shape]));
  const result = object({ ...FIXED[tool], gaps: { $ref: '#/components/schemas/Gaps' } });
  const failures = Object.keys(FAILURES).map((status) => [status, { $ref: `#/components/responses/${status}` }]);
  const post = {
    operationId: method,
    summary: operation.summary,
    tags: [operation.tool?.set ?? 'maintenance'],
    requestBody: {
      required: required.length > 0,
      content: json({ type: 'object', properties, required, additionalProperties: false }),
    },
    responses: {
      200: {
        description: 'The result, or with `Accept: text/plain` the text that MCP gives',
        content: { ...json(result), 'text/plain': { schema: text } },
      },
      ...Object.fromEntries(failures),
    },
  };
  return [`/api/${tool}`, { post }];
}

export function openApiOf(offered: readonly Named[], origin: string): object {
  const alive = { description: 'The server runs', content: json(object({ status: { const: 'ok' } })) };
  const content = json({ $ref: '#/components/schemas/Failure' });
  const flow = {
    authorizationUrl: `${origin}/oauth/authorize`,
    tokenUrl: `${origin}/oauth/token`,
    scopes: { read: 'Read the repository', write: 'Also ask for changes' },
  };
  return {
    openapi: '3.1.0',
    info: { title: 'codelore', version: VERSION, description: "A repository's code, history and decisions." },
    servers: [{ url: origin }],
    security: [{ token: [] }, { oauth: [] }],
    paths: {
      '/health': { get: { operationId: 'health', security: [], responses: { 200: alive } } },
      ...Object.fromEntries(offered.map(pathOf)),
    },
    components: {
      schemas: {
        Gaps: { ...listOf(coded), description: 'Whatever makes the result incomplete' },
        Failure: object({ error: object(coded) }),
      },
      responses: Object.fromEntries(
        Object.entries(FAILURES).map(([status, description]) => [status, { description, content }]),
      ),
      securitySchemes: {
        token: { type: 'http', scheme: 'bearer' },
        oauth: { type: 'oauth2', flows: { authorizationCode: flow } },
      },
    },
  };
}
