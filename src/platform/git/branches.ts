// Lists local and remote-tracking branches, as of the last fetch.
import { git } from './git.ts';

export interface Branch {
  name: string;
  current: boolean;
  remote: boolean;
  commit: string;
  date: string;
  upstream?: string;
  /** The position relative to the upstream, such as "ahead 2, behind 1" or "gone". */
  track?: string;
  /** Secrets in it are not masked. */
  subject: string;
}

const FIELDS = [
  'refname',
  'symref',
  'HEAD',
  'objectname:short=8',
  'committerdate:short',
  'upstream:short',
  'upstream:track,nobracket',
  'subject',
];

/** Lists local branches before remote ones, each newest first. */
export async function listBranches(root: string, signal?: AbortSignal): Promise<Branch[]> {
  const format = `--format=${FIELDS.map((field) => `%(${field})`).join('%00')}`;
  const output = await git(root, ['for-each-ref', '--sort=-committerdate', format, 'refs/heads', 'refs/remotes'], {
    signal,
  });
  const branches = output
    .toString()
    .split('\n')
    .slice(0, -1)
    .flatMap((line): Branch | [] => {
      const [ref = '', alias, head, commit = '', date = '', upstream, track, subject = ''] = line.split('\0');
      if (alias) return [];
      const name = ref.replace(/^refs\/\w+\//, '');
      const tracking = { ...(upstream && { upstream }), ...(track && { track }) };
      return {
        name,
        current: head === '*',
        remote: ref.startsWith('refs/remotes/'),
        commit,
        date,
        ...tracking,
        subject,
      };
    });
  return branches.sort((a, b) => Number(a.remote) - Number(b.remote));
}
