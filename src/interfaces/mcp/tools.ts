// The tool list, derived from the operations.
import type { Tool } from '@modelcontextprotocol/server';
import { argumentsOf, type Shape } from '../../operations/arguments.ts';
import type { Named } from '../../operations/registry.ts';
import type { Policy } from '../../project/policy/policy.ts';

/** For other tools, Claude Code shows the model only the name until it asks for them. */
const LOADED_AT_ONCE = ['search', 'read', 'trace', 'impact', 'edit'];

export function isPermitted({ operation }: Named, { reads, writes }: Pick<Policy, 'reads' | 'writes'>): boolean {
  return operation.effect === 'reads' ? reads : writes || (reads && operation.tool?.alsoReads === true);
}

/** An omitted hint defaults to destructive and open-world, so only the other values are sent. */
function annotationsOf({ operation }: Named): Tool['annotations'] {
  return {
    readOnlyHint: operation.effect === 'reads',
    ...(operation.tool?.additive && { destructiveHint: false }),
    ...(!operation.tool?.openWorld && { openWorldHint: false }),
  };
}

/** Bounds and defaults cost tokens in every conversation, and some clients strip them anyway. */
function withoutBounds({ type, enum: values, items, properties, required }: Shape, description?: string): Shape {
  const fields = properties && Object.entries(properties).map(([name, shape]) => [name, withoutBounds(shape)]);
  return {
    type,
    ...(values && { enum: values }),
    ...(items && { items: withoutBounds(items) }),
    ...(fields && { properties: Object.fromEntries(fields), required }),
    ...(description && { description }),
  };
}

export function toolOf(named: Named): Tool {
  const { tool: name, operation } = named;
  const hints = operation.tool?.arguments ?? {};
  const listed = argumentsOf(operation).filter((argument) => argument.name in hints);
  const required = listed.filter(({ isRequired }) => isRequired).map((argument) => argument.name);
  const properties = Object.fromEntries(
    listed.map((argument) => [argument.name, withoutBounds(argument, hints[argument.name])]),
  );
  return {
    name,
    description: operation.tool?.description,
    inputSchema: { type: 'object', properties, ...(required.length > 0 && { required }) } as Tool['inputSchema'],
    annotations: annotationsOf(named),
    ...(LOADED_AT_ONCE.includes(name) && { _meta: { 'anthropic/alwaysLoad': true } }),
  };
}
