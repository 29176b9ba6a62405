// Returns the current working tree. It is scanned, unless a watch proves that it has the same files.
import type { Location } from './access.ts';
import type { Tree } from './tree.ts';
import { startWatch, type Watch } from './watch.ts';
import { restamp, scanWorkingTree } from './working-tree.ts';

/** A one-off command scans no more often than this, and would gain nothing from a watch. */
const UNWATCHED_SCANS = 2;
const WATCH_AFTER_MS = 150;
const RETRY_AFTER_MS = 60_000;
/** A write through a memory map raises no event, so even a quiet tree is scanned now and then. */
const TRUSTED_MS = 30_000;

interface State {
  scans: number;
  watch?: Watch;
  starting?: boolean;
  failedAt?: number;
  last?: { tree: Tree; watch: Watch; at: number };
}

const states = new WeakMap<Location, State>();

function stateOf(location: Location, closed: AbortSignal): State {
  const state = states.get(location) ?? { scans: 0 };
  if (!states.has(location)) closed.addEventListener('abort', () => state.watch?.close(), { once: true });
  states.set(location, state);
  return state;
}

function watchSoon(location: Location, state: State, closed: AbortSignal): void {
  if (state.starting || Date.now() - (state.failedAt ?? 0) < RETRY_AFTER_MS) return;
  state.starting = true;
  setTimeout(async () => {
    state.watch = closed.aborted ? undefined : await startWatch(location, () => scanWorkingTree(location));
    if (closed.aborted) state.watch?.close();
    if (!state.watch) state.failedAt = Date.now();
    state.starting = false;
  }, WATCH_AFTER_MS).unref();
}

const canWatch = ({ repository }: Location): boolean => repository !== undefined && process.platform === 'linux';

/** For a server, which will answer many calls: its first ones then need no scan. */
export function watchTree(location: Location & { signal: AbortSignal }): void {
  const state = stateOf(location, location.signal);
  if (canWatch(location) && !state.watch) watchSoon(location, state, location.signal);
}

async function refresh(location: Location): Promise<Tree> {
  const { signal } = location;
  if (!signal || !canWatch(location)) return scanWorkingTree(location);
  const state = stateOf(location, signal);
  const { watch } = state;
  const changes = await watch?.changes();
  const { last } = state;
  // The watch reports each change once, so the old tree must not be reused if this refresh fails.
  state.last = undefined;
  const isTrusted = changes && last && last.watch === watch && Date.now() - last.at < TRUSTED_MS;
  const known = isTrusted && restamp(location, last.tree, changes);
  const tree = known || (await scanWorkingTree(location));
  if (watch && changes) state.last = { tree, watch, at: known ? last.at : Date.now() };
  else if (++state.scans > UNWATCHED_SCANS && watch === state.watch) watchSoon(location, state, signal);
  return tree;
}

const refreshQueues = new WeakMap<Location, { running: Promise<unknown>; next?: Promise<Tree> }>();

/**
 * Returns the same object as last time if nothing has changed. A refresh in progress may have missed a caller's change,
 * so all callers that arrive during it share the next one.
 */
export function currentTree(location: Location): Promise<Tree> {
  const queue = refreshQueues.get(location) ?? { running: Promise.resolve() };
  refreshQueues.set(location, queue);
  queue.next ??= queue.running.then(() => {
    const tree = refresh(location);
    queue.next = undefined;
    queue.running = tree.catch(() => {});
    return tree;
  });
  return queue.next;
}
