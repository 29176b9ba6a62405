// The only place where git may reach a remote. Only a release uses it.
import { LoreError } from '../../core/errors.ts';
import { clip } from '../../core/text.ts';
import { projectEnvironment } from '../process/environment.ts';
import { maskSecrets } from '../secrets/mask.ts';
import { git, tryGit } from './git.ts';

export interface GitRemote {
  name: string;
  /** The remote's branches and tags by full name. An annotated tag maps to the tag object's hash. */
  refs(): Promise<Map<string, string>>;
  /** Fetches the objects of these refs, and changes no local ref. */
  download(refs: readonly string[]): Promise<void>;
  /** Pushes atomically, and never with force. */
  push(updates: Record<string, string>): Promise<void>;
}

/** Set for the push, so that the hook which guards the main branch lets it through. */
export const PUSHED_BY_RELEASE = 'CODELORE_RELEASE';

const SIGN_IN =
  'SSH_AUTH_SOCK SSH_ASKPASS GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS GIT_SSL_CAINFO DISPLAY DBUS_SESSION_BUS_ADDRESS XDG_RUNTIME_DIR';
const TIMEOUT_MS = 600_000;

/** The pre-push hook is project code, so like other project programs it gets no tokens except those in `passed`. */
function environment(passed: readonly string[]): NodeJS.ProcessEnv {
  const unset = Object.keys(process.env).filter((name) => !/^GIT_/i.test(name));
  return {
    ...Object.fromEntries(unset.map((name) => [name, undefined])),
    ...projectEnvironment([...SIGN_IN.split(' '), ...passed]),
    GIT_ALLOW_PROTOCOL: 'https:http:ssh:file',
    GIT_LITERAL_PATHSPECS: '0',
    [PUSHED_BY_RELEASE]: '1',
  };
}

export async function openGitRemote(
  root: string,
  name: string,
  passed: readonly string[],
  signal: AbortSignal,
): Promise<GitRemote> {
  const urlOf = async (...flags: string[]): Promise<string> =>
    (await git(root, ['remote', 'get-url', ...flags, name])).toString().trim();
  // The refs are read from the push URL, which may differ from the fetch URL.
  const pushUrl = await urlOf('--push');
  const source = pushUrl === (await urlOf()) ? name : pushUrl;
  async function reach(...args: string[]): Promise<string> {
    const options = { env: environment(passed), signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]) };
    const { status, stdout, stderr } = await tryGit(root, args, options);
    if (status === 0) return stdout.toString();
    const why = clip(maskSecrets(`${stderr}${stdout}`.trim()), 1500);
    throw new LoreError(
      'program-failed',
      `git ${args[0]} with ${name} failed. Remove the cause, and run this again: ${why}`,
    );
  }
  return {
    name,
    async refs() {
      const listing = await reach('ls-remote', '--refs', '--heads', '--tags', '--', source);
      return new Map([...listing.matchAll(/^(\w+)\t(.+)$/gm)].map(([, hash = '', ref = '']) => [ref, hash]));
    },
    async download(refs) {
      const quietly = ['--quiet', '--no-tags', '--no-prune', '--refmap=', '--no-write-fetch-head', '--no-auto-gc'];
      if (refs.length > 0) await reach('fetch', ...quietly, '--no-recurse-submodules', '--', source, ...refs);
    },
    async push(updates) {
      const specs = Object.entries(updates).map(([ref, hash]) => `${hash}:${ref}`);
      await reach('push', '--quiet', '--atomic', '--no-follow-tags', '--recurse-submodules=no', '--', name, ...specs);
    },
  };
}
