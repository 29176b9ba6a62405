// Registers one of the bundle's hook scripts with a client, beside the hooks that it has.
import type { JSONPath } from 'jsonc-parser';
import { shellLine } from '../../platform/process/launch.ts';
import type { Client } from './clients.ts';
import type { Draft } from './draft.ts';
import { APPEND, getJson, removeJson, setJson } from './json-edit.ts';
import { stableLaunchOf } from './launcher.ts';
import type { Edit } from './step.ts';

export type Dialect = NonNullable<Client['hooks']>['dialect'];

export interface Hook {
  what: string;
  /**
   * One of the bundle's scripts. It is passed the dialect, `args`, and then `NAME=value` for each forwarded variable.
   */
  script: string;
  args?: readonly string[];
  events: Partial<Record<Dialect, string>>;
  /** For an event about a tool, a regular expression for the tools' names. */
  matchers?: Partial<Record<Dialect, string>>;
}

const SECONDS = 20;

function handlerOf(dialect: Dialect, { script, args: further = [] }: Hook): Record<string, unknown> {
  const { command, args: own, env } = stableLaunchOf(script, [dialect, ...further]);
  const args = [...own, ...Object.entries(env).map((pair) => pair.join('='))];
  if (dialect === 'claude') return { type: 'command', command, args, timeout: SECONDS };
  const line = shellLine([command, ...args]);
  if (dialect === 'cursor') return { command: line, timeout: SECONDS };
  return { type: 'command', command: line, timeout: dialect === 'gemini' ? SECONDS * 1000 : SECONDS };
}

/** Finds a hook by its script's name, wherever that was installed. `whole` includes its group if it is alone there. */
function find(draft: Draft, list: JSONPath, script: string): { handler: JSONPath; whole: JSONPath } | undefined {
  const mark = new RegExp(String.raw`[\\/]dist[\\/]+js[\\/]+${script}\.js`);
  const indexIn = (path: JSONPath): number =>
    [getJson(draft, path) ?? []].flat().findIndex((item) => mark.test(JSON.stringify(item)));
  if (indexIn(list) < 0) return undefined;
  const group = [...list, indexIn(list)];
  const inner = [...group, 'hooks'];
  if (indexIn(inner) < 0) return { handler: group, whole: group };
  const handler = [...inner, indexIn(inner)];
  return { handler, whole: getJson(draft, [...inner, 1]) ? handler : group };
}

export function hookEdits({ hooks }: Client, hook: Hook): Edit[] {
  const { what, script, events, matchers } = hook;
  const event = hooks && events[hooks.dialect];
  if (!event) return [];
  const list = ['hooks', event];
  const isCursor = hooks.dialect === 'cursor';
  const add = (draft: Draft): string => {
    const handler = handlerOf(hooks.dialect, hook);
    const found = find(draft, list, script);
    if (isCursor && getJson(draft, ['version']) === undefined) {
      setJson(draft, ['version'], 1);
      draft.traces.version = null;
    }
    const matching = matchers && { matcher: matchers[hooks.dialect] };
    if (!found) setJson(draft, [...list, APPEND], { ...matching, ...(isCursor ? handler : { hooks: [handler] }) });
    for (const key of ['command', 'args'])
      if (found && key in handler) setJson(draft, [...found.handler, key], handler[key]);
    return `${event}: ${JSON.stringify(handler)}`;
  };
  const remove = (draft: Draft): void => {
    const found = find(draft, list, script);
    if (!found) return;
    removeJson(draft, found.whole);
    if ('version' in draft.traces && !getJson(draft, ['hooks'])) removeJson(draft, ['version']);
  };
  return [{ file: hooks.file, what, add, remove }];
}
