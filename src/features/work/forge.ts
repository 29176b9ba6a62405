// Opens the project's issue tracker, and says whose posts on it are trusted.

import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { type ForgeRemote, forgeRemote } from '../../platform/forge/remote.ts';
import type { Tracker, TrackerReads } from '../../platform/forge/tracker.ts';
import { gitRefusal } from '../../platform/git/repository.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';

export const placeOf = ({ host, path }: ForgeRemote): string => `${host}/${path}`;

export async function requireRemote({ root, settings }: Project): Promise<ForgeRemote> {
  const remote = await forgeRemote(root, settings.forges);
  if (remote) return remote;
  throw new LoreError(
    'not-found',
    gitRefusal(root) ??
      'This repository has no GitHub or GitLab remote named origin or upstream. Add one; a self-hosted server also needs "forges" in the user\'s settings.',
  );
}

export async function openTracker({ offline }: Project, remote: ForgeRemote, { signal }: Call): Promise<Tracker> {
  const [{ connect }, { trackerOn }] = await Promise.all([
    import('../../platform/forge/connection.ts'),
    import('../../platform/forge/tracker.ts'),
  ]);
  return trackerOn(await connect(remote, { signal, offline, maxWaitMs: () => 10_000 }));
}

const asked = memoizeWeak((_: TrackerReads): { me?: Promise<string | undefined>; writers: Map<string, boolean> } => ({
  writers: new Map(),
}));

export function whoAmI(tracker: TrackerReads): Promise<string | undefined> {
  const known = asked(tracker);
  known.me ??= tracker.me();
  return known.me;
}

export async function hasWriteAccess(tracker: TrackerReads, login: string): Promise<boolean> {
  const { writers } = asked(tracker);
  if (!writers.has(login)) writers.set(login, await tracker.canWrite(login));
  return writers.get(login) ?? false;
}

/** Anyone can type a marker, so one counts only from this token's own account or from someone with write access. */
export async function isOurs(tracker: TrackerReads, author: string): Promise<boolean> {
  const me = await whoAmI(tracker);
  return (me ? author === me : author.endsWith('[bot]')) || hasWriteAccess(tracker, author);
}
