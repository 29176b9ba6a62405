// The server's entry in a client's settings. What the user added to an entry stays.
import { existsSync } from 'node:fs';
import { z } from 'zod';
import { type Launch, launchOf } from '../../../platform/process/launch.ts';
import { type Client, fileOf, WORKSPACE_VARIABLE } from '../clients.ts';
import { type Draft, unusable } from '../draft.ts';
import { getJson, removeJson, setJson } from '../json-edit.ts';
import type { Step, Wishes } from '../step.ts';
import { getToml, setToml, type TablePath } from '../toml-edit.ts';

const variables = z.record(z.string(), z.string()).optional();
const entry = z.looseObject({
  command: z.union([z.string(), z.array(z.string())]),
  args: z.array(z.string()).optional(),
  env: variables,
  environment: variables,
});

const pathOf = ({ servers }: Client): TablePath => [servers, 'codelore'];
const isToml = ({ file }: Client): boolean => file.endsWith('.toml');

/** Gives nothing if the client has no entry. */
export function readEntry(client: Client, draft: Draft): (Launch & { keys: Record<string, unknown> }) | undefined {
  const found = isToml(client) ? getToml(draft, pathOf(client)) : getJson(draft, [...pathOf(client)]);
  if (found === undefined) return undefined;
  const keys = entry.safeParse(found).data;
  const [command = '', ...args] = [keys?.command ?? [], keys?.args ?? []].flat();
  if (!keys || !args.includes('serve'))
    throw unusable(draft.file, 'its entry "codelore" does not start `codelore serve`. Rename or delete that entry.');
  return { command, args, env: keys.env ?? keys.environment ?? {}, keys };
}

function serveArguments(client: Client, root: string, wishes: Wishes, earlier?: string[]): string[] {
  const place = { cwd: [], variable: [WORKSPACE_VARIABLE], named: [root] }[client.root];
  let args = earlier ?? [...place, ...(client.noEditor ? [] : ['--tools', 'know'])];
  // The skills call the `work` tools.
  if (client.name === 'claude-code' && wishes.mode === 'add' && wishes.skills)
    args = args.map((word, index, all) => (word === 'know' && all[index - 1] === '--tools' ? 'know,work' : word));
  const [first = '-'] = args;
  if (client.root === 'named' && first.startsWith('-')) args = [root, ...args];
  else if (client.root === 'named' && (wishes.mode === 'add' || !existsSync(first))) args = args.with(0, root);
  const asker = wishes.approval ?? (earlier ? undefined : 'client');
  if (!client.confirmsCalls || !asker) return args;
  const others = args.filter((word, index) => !word.startsWith('--approval') && args[index - 1] !== '--approval');
  if (asker === 'client') return [...others, '--approval', 'never'];
  return args.some((word) => /^(?:--approval=)?never$/.test(word)) ? others : args;
}

export const server: Step = (client, { root }, wishes) => [
  {
    file: fileOf(client, root),
    what: 'server entry',
    essential: true,
    add(draft) {
      const old = readEntry(client, draft);
      const served = serveArguments(client, root, wishes, old?.args.slice(old.args.indexOf('serve') + 1));
      const { command, args, env } = launchOf('codelore', ['serve', ...served]);
      const start = client.oneList ? { command: [command, ...args] } : { command, args };
      const envKey = (values: Record<string, string>): object =>
        Object.keys(values).length > 0 ? { [client.oneList ? 'environment' : 'env']: values } : {};
      const added = old ? {} : client.extra;
      const changed = { ...start, ...added, ...envKey({ ...env, ...old?.env }) };
      if (isToml(client)) setToml(draft, pathOf(client), { ...old?.keys, ...changed });
      else if (!old) setJson(draft, [...pathOf(client)], changed);
      else for (const [key, value] of Object.entries(changed)) setJson(draft, [...pathOf(client), key], value);
      // The user's own variables may hold keys.
      return JSON.stringify({ ...start, ...added, ...(!old && envKey(env)) });
    },
    remove(draft) {
      if (!readEntry(client, draft)) return;
      if (isToml(client)) setToml(draft, pathOf(client), undefined);
      else removeJson(draft, [...pathOf(client)]);
    },
  },
];
