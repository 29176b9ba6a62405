// The server's entry in a client's settings. What the user added to an entry stays.
import { existsSync } from 'node:fs';
import { z } from 'zod';
import { variablesMatching } from '../../../platform/process/environment.ts';
import type { Launch } from '../../../platform/process/launch.ts';
import { type Client, fileOf, WORKSPACE_VARIABLE } from '../clients.ts';
import { type Draft, openDraft, unusable } from '../draft.ts';
import { getJson, removeJson, setJson } from '../json-edit.ts';
import { stableLaunchOf } from '../launcher.ts';
import type { Edit, SetupOptions, Step } from '../step.ts';
import { getToml, setToml, type TablePath } from '../toml-edit.ts';
import { hasStartupWait } from './startup-wait.ts';

const variables = z.record(z.string(), z.string()).optional();
const entry = z.looseObject({
  command: z.union([z.string(), z.array(z.string())]),
  args: z.array(z.string()).optional(),
  env: variables,
  environment: variables,
});

type Entry = Launch & { name: string; keys: Record<string, unknown> };

const USUAL_NAME = 'codelore';
const PROXY = '(?:HTTPS?|ALL|NO)_PROXY';
/** A desktop client is not started from a shell, and Codex passes a server almost no variables. */
const NETWORK_VARIABLES = [PROXY, 'NODE_EXTRA_CA_CERTS SSL_CERT_(?:FILE|DIR) GIT_SSL_CAINFO'];

const isToml = ({ file }: Client): boolean => file.endsWith('.toml');

/** A proxy address with a login is a secret, and no secret is written into a client's file. */
export const hasProxyLogin = (): boolean =>
  Object.keys(process.env).filter((name) => new RegExp(`^${PROXY}$`, 'i').test(name)).length >
  variablesMatching([PROXY]).length;

function entryNamed(client: Client, draft: Draft, name: string): Entry | undefined {
  const found = isToml(client) ? getToml(draft, [client.servers, name]) : getJson(draft, [client.servers, name]);
  if (found === undefined) return undefined;
  const keys = entry.safeParse(found).data;
  const [command = '', ...args] = [keys?.command ?? [], keys?.args ?? []].flat();
  if (!keys || !args.includes('serve'))
    throw unusable(draft.file, `its entry "${name}" does not start \`codelore serve\`. Rename or delete that entry.`);
  return { name, command, args, env: keys.env ?? keys.environment ?? {}, keys };
}

/** Returns undefined if the client has no entry. Earlier set-ups used the default name for every client. */
export function readEntry(client: Client, draft: Draft): Entry | undefined {
  return entryNamed(client, draft, client.entryName ?? USUAL_NAME) ?? entryNamed(client, draft, USUAL_NAME);
}

/** Only lists that a set-up wrote are widened, and only by `setup`, which shows the change first. */
function withTools(args: string[], client: Client, options: SetupOptions): string[] {
  const index = args.indexOf('--tools') + 1;
  const sets = args[index] ?? '';
  if (options.mode !== 'add' || index === 0 || !/^know(?:,edit)?(?:,work)?$/.test(sets)) return args;
  // The skills call the `work` tools.
  const hasWork = sets.endsWith('work') || (client.name === 'claude-code' && options.skills);
  return args.with(index, hasWork ? 'know,edit,work' : 'know,edit');
}

function withApproval(args: string[], { confirmsCalls }: Client, { approval }: SetupOptions, isNew: boolean): string[] {
  const others = args.filter((word, index) => !word.startsWith('--approval') && args[index - 1] !== '--approval');
  const isOff = args.some((word) => /^(?:--approval=)?never$/.test(word));
  if (confirmsCalls === 'partly') {
    // Earlier set-ups wrote `--approval never` without being asked. The user's own choice is written as
    // `--approval=never`, and stays.
    if (approval === 'client') return [...others, '--approval=never'];
    return (approval ? isOff : args.includes('never')) ? others : args;
  }
  const asker = approval ?? (isNew ? 'client' : undefined);
  if (!confirmsCalls || !asker) return args;
  if (asker === 'client') return [...others, '--approval', 'never'];
  return isOff ? others : args;
}

function serveArguments(client: Client, root: string, options: SetupOptions, earlier?: string[]): string[] {
  const place = { cwd: [], variable: [WORKSPACE_VARIABLE], named: [root] }[client.root];
  let args = earlier ?? [...place, ...(client.noEditor ? [] : ['--tools', 'know,edit'])];
  const [first = '-'] = args;
  if (client.root === 'named' && first.startsWith('-')) args = [root, ...args];
  else if (client.root === 'named' && (options.mode === 'add' || !existsSync(first))) args = args.with(0, root);
  return withApproval(withTools(args, client, options), client, options, !earlier);
}

/** `former` is the entry in a file that the client no longer reads. */
function entryEdit(client: Client, file: string, root: string, options: SetupOptions, former?: Entry): Edit {
  const path: TablePath = [client.servers, client.entryName ?? USUAL_NAME];
  const remove = (draft: Draft, name: string): void =>
    isToml(client) ? setToml(draft, [client.servers, name], undefined) : removeJson(draft, [client.servers, name]);
  return {
    file,
    what: 'server entry',
    essential: true,
    corrects: !!former,
    add(draft) {
      const here = readEntry(client, draft);
      const old = here ?? former;
      const served = serveArguments(client, root, options, old?.args.slice(old.args.indexOf('serve') + 1));
      const { command, args, env: own } = stableLaunchOf('codelore', ['serve', ...served]);
      const network = variablesMatching(NETWORK_VARIABLES).filter((name) => process.env[name]);
      const env = { ...own, ...Object.fromEntries(network.map((name) => [name, process.env[name] ?? ''])) };
      const start = client.oneList ? { command: [command, ...args] } : { command, args };
      const envKey = (values: Record<string, string>): object =>
        Object.keys(values).length > 0 ? { [client.oneList ? 'environment' : 'env']: values } : {};
      const added = old ? {} : client.extra;
      const changed = { ...start, ...added, ...envKey({ ...env, ...old?.env }) };
      const whole: Record<string, unknown> = { ...old?.keys, ...changed };
      if (isToml(client)) {
        // Earlier set-ups marked the server as required, which keeps Codex from starting once codelore is uninstalled.
        if (!hasStartupWait(draft)) delete whole.required;
        setToml(draft, path, whole);
      } else if (here?.name !== path[1]) setJson(draft, [...path], whole);
      else for (const [key, value] of Object.entries(changed)) setJson(draft, [...path, key], value);
      if (here && here.name !== path[1]) remove(draft, here.name);
      // The user's own variables may hold keys, so only those that are added are shown.
      const newVariables = Object.entries(env).filter(([name]) => !(old && name in old.env));
      return JSON.stringify({ ...start, ...added, ...envKey(Object.fromEntries(newVariables)) });
    },
    remove(draft) {
      const found = readEntry(client, draft);
      if (found) remove(draft, found.name);
    },
  };
}

export const server: Step = (client, { root }, options) => {
  const [file, { formerFile }] = [fileOf(client, root), client];
  const former = formerFile && formerFile !== file ? readEntry(client, openDraft(formerFile)) : undefined;
  const inFormerFile = former && formerFile ? [entryEdit(client, formerFile, root, options)] : [];
  return [entryEdit(client, file, root, options, former), ...inFormerFile];
};
