// Holds the mock GitHub and its clients to GitHub's published OpenAPI description and GraphQL schema.
import { createRequire } from 'node:module';
import Ajv from 'ajv';
import { buildClientSchema, graphql } from 'graphql';

const once = (make) => {
  const made = {};
  return () => (made.value ??= make());
};
const require = createRequire(import.meta.url);
// The package's main entry would parse the description of every GitHub product.
const api = once(() => require('@octokit/openapi/generated/api.github.com.json'));
const graph = once(async () =>
  buildClientSchema((await import('@octokit/graphql-schema')).schema.json, { assumeValid: true }),
);

const resolve = (node) =>
  node?.$ref
    ? node.$ref
        .split('/')
        .slice(1)
        .reduce((at, key) => at[key], api())
    : node;

const formats = { 'date-time': /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z$/ };
const ajv = new Ajv({
  strict: false,
  logger: false,
  formats,
  inlineRefs: false,
  validateSchema: false,
  code: { optimize: false },
});
const validators = new Map();

/** Ajv does not take `nullable` without a type, and gets each named schema only once it is needed. */
function translated(node) {
  if (Array.isArray(node)) return node.map(translated);
  if (!node || typeof node !== 'object') return node;
  if (node.$ref) {
    const name = node.$ref.split('/').at(-1);
    if (!validators.has(name)) ajv.addSchema(validators.set(name, true) && translated(resolve(node)), name);
    return { $ref: name };
  }
  const kept = Object.entries(node).filter(([key]) => !['nullable', 'example', 'discriminator'].includes(key));
  const schema = Object.fromEntries(kept.map(([key, value]) => [key, translated(value)]));
  return node.nullable ? { anyOf: [{ type: 'null' }, schema] } : schema;
}

function validate(schema, value, what) {
  if (!validators.has(schema)) validators.set(schema, ajv.compile(translated(schema)));
  const check = validators.get(schema);
  if (!check(value)) throw new Error(`${what}: ${ajv.errorsText(check.errors)}`);
}

/** Adds the required fields that a mock leaves out, and refuses a field that GitHub does not have. */
function completed(given, value) {
  const schema = resolve(given);
  if (value === null || (value === undefined && schema.nullable)) return null;
  const choices = schema.allOf ?? schema.oneOf ?? schema.anyOf;
  if (choices) return completed(choices.find((one) => resolve(one).type === typeof value) ?? choices[0], value);
  if (schema.type === 'array') return (value ?? []).map((one) => completed(schema.items, one));
  if (schema.properties) {
    const keys = [
      ...new Set([...(schema.required ?? []), ...Object.keys(value ?? {}).filter((key) => value[key] !== undefined)]),
    ];
    const unknown = keys.find((key) => !schema.properties[key]);
    if (unknown) throw new Error(`GitHub has no field ${unknown}`);
    return Object.fromEntries(keys.map((key) => [key, completed(schema.properties[key], value?.[key])]));
  }
  const blank = {
    integer: 0,
    number: 0,
    boolean: false,
    object: {},
    string: schema.format === 'date-time' ? '2020-01-01T00:00:00Z' : '',
  };
  return value ?? schema.enum?.[0] ?? blank[schema.type];
}

export function conform(route, { query, params, headers, body }, reply) {
  if (route === 'POST /graphql') return reply;
  const [method, path] = route.split(' ');
  const operation = api().paths[path]?.[method.toLowerCase()];
  if (!operation) throw new Error('GitHub has no such operation');
  if (headers['x-github-api-version'] !== '2022-11-28') throw new Error('the API version is not pinned');
  for (const [name, text] of Object.entries({ ...query, ...params })) {
    const schema = operation.parameters.map(resolve).find((parameter) => parameter.name === name)?.schema;
    if (!schema) throw new Error(`GitHub takes no parameter ${name}`);
    validate(schema, resolve(schema).type === 'integer' ? Number(text) : text, name);
  }
  if (body) validate(resolve(operation.requestBody).content['application/json'].schema, body, 'request');
  const documented = resolve(operation.responses[reply.status]);
  if (!documented && reply.status !== 404) throw new Error(`GitHub does not answer ${reply.status} here`);
  const schema = documented?.content?.['application/json']?.schema;
  if (!schema) return reply;
  const whole = completed(schema, reply.body);
  validate(schema, whole, 'reply');
  return { ...reply, body: whole };
}

/** Runs the query on the real schema, which checks both it and the data. */
export async function execute({ query, variables }, rootValue) {
  const result = await graphql({ schema: await graph(), source: query, variableValues: variables, rootValue });
  if (result.errors) throw new Error(result.errors.map(({ message }) => message).join('; '));
  return result;
}
