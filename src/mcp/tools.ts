// The tool list, derived from the operations.
import type { Tool } from '@modelcontextprotocol/server';
import { argumentsOf, type Shape } from '../operations/arguments.ts';
import type { Named } from '../operations/registry.ts';
import type { Policy } from '../policy/policy.ts';

/** Changing tools that also have reading actions, which work without write access. */
const ALSO_READ = new Set(['session']);
/** Tools that reach beyond this machine, or may. */
const OPEN_WORLD = new Set(['run', 'tasks', 'update_task', 'sync', 'enrich', 'gates', 'release']);
/** Changing tools that only add to what there is. */
const ADDITIVE = new Set(['enrich']);

export function isPermitted({ tool, operation }: Named, { reads, writes }: Pick<Policy, 'reads' | 'writes'>): boolean {
  return operation.effect === 'reads' ? reads : writes || (reads && ALSO_READ.has(tool));
}

/** A hint that is left out means destructive and open to the world, so only the others are spelled. */
function annotationsOf({ tool, operation }: Named): Tool['annotations'] {
  return {
    readOnlyHint: operation.effect === 'reads',
    ...(ADDITIVE.has(tool) && { destructiveHint: false }),
    ...(!OPEN_WORLD.has(tool) && { openWorldHint: false }),
  };
}

/** Bounds and defaults cost tokens in every conversation, and some clients strip them anyway. */
function terse({ type, enum: values, items, properties, required }: Shape, description?: string): Shape {
  const fields = properties && Object.entries(properties).map(([name, shape]) => [name, terse(shape)]);
  return {
    type,
    ...(values && { enum: values }),
    ...(items && { items: terse(items) }),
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
    listed.map((argument) => [argument.name, terse(argument, hints[argument.name])]),
  );
  return {
    name,
    description: operation.tool?.description,
    inputSchema: { type: 'object', properties, ...(required.length > 0 && { required }) } as Tool['inputSchema'],
    annotations: annotationsOf(named),
  };
}
