// Finds the token for one host. Every source is queried by host, so none can return another host's token.
import { LoreError } from '../../core/errors.ts';
import { runProgram } from '../process/program.ts';
import { storedSecret } from '../secrets/credential-store.ts';
import type { ForgeHost } from './hosts.ts';

export interface Token {
  value: string;
  /** Where it came from, for messages. */
  source: string;
}

const PROGRAM_WAIT_MS = 10_000;

async function fromProgram({ kind, host, declared }: ForgeHost): Promise<string | undefined> {
  // For a host that it does not know, glab answers with its general token.
  if (kind === 'gitlab' && !declared) return undefined;
  // Both programs would return a token from the environment for any host, so those variables are removed.
  const kept = Object.entries(process.env).filter(([name]) => !/_TOKEN$/i.test(name));
  const env = { ...Object.fromEntries(kept), GH_NO_UPDATE_NOTIFIER: '1', GLAB_CHECK_UPDATE: 'false' };
  const options = { env, signal: AbortSignal.timeout(PROGRAM_WAIT_MS), maxBytes: 10_000 };
  const output = await (kind === 'github'
    ? runProgram('gh', ['auth', 'token', `--hostname=${host}`], options)
    : runProgram('glab', ['config', 'get', 'token', `--host=${host}`], options)
  ).catch(() => undefined);
  return output?.status === 0 ? /^[!-~]+$/.exec(output.stdout.toString().trim())?.[0] : undefined;
}

export async function tokenFor(forge: ForgeHost): Promise<Token | undefined> {
  if (!forge.declared && !forge.url.startsWith('https:')) return undefined;
  type Source = [string, () => Promise<string | undefined> | string | undefined];
  const sources: Source[] = [
    ...forge.tokenVariables.map((name): Source => [name, () => process.env[name]?.trim()]),
    ...[forge.host, ...forge.tokenVariables].map((name): Source => [`the stored ${name}`, () => storedSecret(name)]),
    [forge.kind === 'github' ? 'gh' : 'glab', () => fromProgram(forge)],
  ];
  for (const [source, read] of sources) {
    const value = await read();
    if (!value) continue;
    // `fetch` would reject such a value with a message that contains the token.
    if (/[^!-~]/.test(value)) throw new LoreError('bad-config', `${source} holds more than a token. Set it again.`);
    return { value, source };
  }
  return undefined;
}
