// The forge servers that the user has named, and the variables whose tokens belong to each.
import type { ForgeSetting } from '../config/sections/forge.ts';

export type ForgeKind = ForgeSetting['kind'];

export interface ForgeHost {
  kind: ForgeKind;
  /** In lower case, with a port if it is not the usual one. */
  host: string;
  /** GitHub's API address or GitLab's base address, with no final slash. */
  url: string;
  /** Whether the user configured it or it is a public forge, as opposed to a guess from a remote's host name. */
  declared: boolean;
  tokenVariables: string[];
}

const GITHUB_TOKENS = ['GITHUB_TOKEN', 'GH_TOKEN'];
const ENTERPRISE_TOKENS = ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];
const GITLAB_TOKENS = ['GITLAB_TOKEN', 'GLAB_TOKEN'];

export function usualUrl(kind: ForgeKind, host: string, protocol = 'https:'): string {
  if (kind === 'gitlab') return `${protocol}//${host}`;
  return host === 'github.com' || host.endsWith('.ghe.com') ? `https://api.${host}` : `${protocol}//${host}/api/v3`;
}

function addressIn(value: string | undefined): URL | undefined {
  const text = value?.trim();
  const address = text?.includes('://') ? text : `https://${text}`;
  return text && URL.canParse(address) ? new URL(address) : undefined;
}

const baseOf = (url: URL): string => url.origin + url.pathname.replace(/\/+$/, '');

function declare(kind: ForgeKind, host: string, tokenVariables: string[], url = usualUrl(kind, host)): ForgeHost {
  return { kind, host, url, declared: true, tokenVariables };
}

/** The variables have the same meaning as in `gh` and GitHub Actions. */
function githubHosts(env: NodeJS.ProcessEnv): ForgeHost[] {
  const api = addressIn(env.GITHUB_API_URL);
  const server = addressIn(env.GITHUB_SERVER_URL) ?? (api?.pathname.startsWith('/api/v3') ? api : undefined);
  const home = declare('github', server?.host ?? 'github.com', GITHUB_TOKENS, api && baseOf(api));
  const named = addressIn(env.GH_HOST)?.host;
  if (!named || named === 'github.com') return [home];
  if (named === home.host) return [{ ...home, tokenVariables: [...ENTERPRISE_TOKENS, ...GITHUB_TOKENS] }];
  if (!named.endsWith('.ghe.com')) return [declare('github', named, ENTERPRISE_TOKENS), home];
  return [declare('github', named, ['GH_TOKEN']), { ...home, tokenVariables: ['GITHUB_TOKEN'] }];
}

/** The variables have the same meaning as in `glab` and GitLab CI. */
function gitlabHost(env: NodeJS.ProcessEnv): ForgeHost {
  const home = addressIn(env.GITLAB_HOST || env.GITLAB_URI || env.GL_HOST || env.CI_SERVER_URL);
  return declare('gitlab', home?.host ?? 'gitlab.com', GITLAB_TOKENS, home && baseOf(home));
}

/** The default hosts. A project that is named without a host is on the first one of its kind. */
export function usualHosts(env: NodeJS.ProcessEnv): ForgeHost[] {
  return [
    ...githubHosts(env),
    gitlabHost(env),
    declare('github', 'github.com', []),
    declare('gitlab', 'gitlab.com', []),
  ];
}

/** Configured hosts come before the defaults, and the first match is used. */
export function knownHosts(settings: readonly ForgeSetting[], env: NodeJS.ProcessEnv): ForgeHost[] {
  const usual = usualHosts(env);
  const claimed = settings.map(({ tokenVariable }) => tokenVariable);
  // A variable that the settings give to one host no longer belongs to another.
  const unclaimed = (host: ForgeHost): string[] => host.tokenVariables.filter((name) => !claimed.includes(name));
  const configured = settings.map(({ kind, host, url, tokenVariable }) => {
    const same = usual.find((known) => known.host === host.toLowerCase() && known.kind === kind);
    const variables = tokenVariable ? [tokenVariable] : same ? unclaimed(same) : [];
    return declare(kind, host.toLowerCase(), variables, url ? baseOf(new URL(url)) : same?.url);
  });
  return [...configured, ...usual.map((host) => ({ ...host, tokenVariables: unclaimed(host) }))];
}
