// Polls the server for agents' finished calls and for requests that wait for approval.
import type { Pulse } from '../../src/interfaces/http/dashboard/pulse.ts';
import { owner } from './api.ts';
import { refresh } from './load.ts';
import { createStore } from './store.ts';

const KEPT = 1000;
const CHANGING = ['edit', 'session', 'remember', 'run'];
const NOTHING: Pulse = { name: '', root: '', readOnly: false, actions: [], pending: [] };

export const live = createStore<Pulse & { lost?: boolean }>(NOTHING);

export async function follow(signal: AbortSignal): Promise<void> {
  live.set(NOTHING);
  while (!signal.aborted) {
    const before = live.get();
    const after = String(before.actions.at(-1)?.number ?? 0);
    const wait = before.name && !document.hidden ? 'yes' : '';
    const pulse = await owner<Pulse>('pulse', { after, wait }, signal).catch(() => undefined);
    if (signal.aborted) return;
    // The numbers start again if the cache was cleared.
    const earlier = before.actions.filter(
      ({ number }) => number < (pulse?.actions[0]?.number ?? Number.POSITIVE_INFINITY),
    );
    const next = pulse ? { ...pulse, actions: [...earlier, ...pulse.actions].slice(-KEPT) } : before;
    live.set({ ...next, lost: !pulse });
    const hasChanged =
      String(next.pending) !== String(before.pending) || pulse?.actions.some(({ tool }) => CHANGING.includes(tool));
    if (pulse && (before.lost || (before.name && hasChanged))) refresh();
    await new Promise((done) => setTimeout(done, document.hidden || !pulse ? 3000 : 250));
  }
}
