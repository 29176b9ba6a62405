// Which project on which forge a repository belongs to. It makes no network call and loads no client.

import { LoreError } from '../../core/errors.ts';
import type { ForgeSetting } from '../config/sections/forge.ts';
import { readUserSettings } from '../config/settings.ts';
import { tryGit } from '../git/git.ts';
import { type ForgeHost, type ForgeKind, knownHosts, usualHosts, usualUrl } from './hosts.ts';

export interface ForgeRemote extends ForgeHost {
  /** Such as `owner/name` or `group/subgroup/name`. */
  path: string;
}

const SSH_ALIASES = /^(?:ssh|altssh|www)\.(?=(?:github|gitlab)\.com$)/;

function parseUrl(text: string): URL | undefined {
  const scp = /^(?:[^@/]+@)?([^:/\\]{2,}):(?!\/\/)\/?(.+)$/.exec(text);
  const address = scp ? `ssh://${scp[1]}/${scp[2]}` : text;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url && /^(?:https?|ssh|git|git\+ssh):$/.test(url.protocol) ? url : undefined;
}

function onHost(forge: ForgeHost, pathname: string): ForgeRemote | undefined {
  // GitLab may be installed below a path, which its web addresses then begin with.
  const below = forge.kind === 'gitlab' ? new URL(`${forge.url}/`).pathname : '/';
  const inside = pathname.startsWith(below) ? pathname.slice(below.length) : pathname;
  const parts = inside.split('/').filter(Boolean);
  const valid = parts.every((part) => /^[\w.+-]+$/.test(part) && !/^\.+(?:git)?$/.test(part));
  if (!valid || parts.length < 2 || (forge.kind === 'github' && parts.length > 2)) return undefined;
  return { ...forge, path: parts.join('/').replace(/\.git$/, '') };
}

/**
 * A user name or password in the URL is dropped. A host that the user has not configured gets no token from the
 * environment.
 */
export function remoteAt(text: string, forges: readonly ForgeSetting[], kind?: ForgeKind): ForgeRemote | undefined {
  const url = parseUrl(text);
  if (!url) return undefined;
  const isWeb = url.protocol.startsWith('http');
  const host = (isWeb ? url.host : url.hostname).toLowerCase().replace(SSH_ALIASES, '');
  const known = knownHosts(forges, process.env).find(
    (forge) => (isWeb ? forge.host : forge.host.replace(/:\d+$/, '')) === host && (kind ?? forge.kind) === forge.kind,
  );
  if (known) return onHost(known, url.pathname);
  // `github.com-work` and the like are names from an SSH config, for a second account.
  const aliased = !isWeb && /^(github|gitlab)(?:\.com)?[-_][\w-]+$/.exec(host)?.[1];
  if (aliased) return remoteAt(`ssh://${aliased}.com${url.pathname}`, forges, kind);
  const guess = kind ?? (/^github\.|\.ghe\.com$/.test(host) ? 'github' : /^gitlab\./.test(host) ? 'gitlab' : undefined);
  if (!guess) return undefined;
  const address = usualUrl(guess, host, kind && isWeb ? url.protocol : 'https:');
  return onHost({ kind: guess, host, url: address, declared: false, tokenVariables: [] }, url.pathname);
}

/**
 * Finds the forge from the `upstream` remote, or else from `origin`. An `insteadOf` rule may expand a short name into
 * the forge's address, or turn that address into a mirror's, so both the rewritten and the configured address are
 * tried.
 */
export async function forgeRemote(
  root: string,
  forges: readonly ForgeSetting[] = readUserSettings().forges,
): Promise<(ForgeRemote & { name: string }) | undefined> {
  const ask = async (...args: string[]): Promise<string> =>
    (await tryGit(root, args).catch(() => undefined))?.stdout.toString() ?? '';
  const [rewritten, configured] = await Promise.all([
    ask('remote', '-v'),
    ask('config', '--get-regexp', '^remote\\.(upstream|origin)\\.(push)?url$'),
  ]);
  for (const name of ['upstream', 'origin']) {
    const addresses = [
      ...rewritten.matchAll(new RegExp(`^${name}\\t(\\S+) \\(fetch\\)`, 'gm')),
      ...configured.matchAll(new RegExp(`^remote\\.${name}\\.url (\\S+)`, 'gm')),
      ...configured.matchAll(new RegExp(`^remote\\.${name}\\.pushurl (\\S+)`, 'gm')),
    ];
    const remotes = addresses.flatMap(([, address = '']) => remoteAt(address, forges) ?? []);
    const remote = remotes.find(({ declared }) => declared) ?? remotes[0];
    if (remote) return { ...remote, name };
  }
  return undefined;
}

/** Parses the value of `--github` or `--gitlab`, which is a project's path or its URL. */
export function namedRemote(kind: ForgeKind, text: string, forges: readonly ForgeSetting[]): ForgeRemote {
  const home = usualHosts(process.env).find((forge) => forge.kind === kind)?.host;
  const hasHost = /^[^/]+\.[^/]+\/[^/]+\/./.test(text);
  const remote = remoteAt(text.includes(':') ? text : `https://${hasHost ? '' : `${home}/`}${text}`, forges, kind);
  if (remote) return remote;
  throw new LoreError('invalid-input', `--${kind} takes a project's path, such as owner/name, or its URL.`);
}
