// Loading and changing: what is on the screen is loaded again whenever something may have changed it.
import { useEffect, useState } from 'preact/hooks';
import { createStore } from './store.ts';

export interface Load<Data> {
  data?: Data;
  error?: string;
  retry(): void;
}

const revision = createStore(0);
export const notice = createStore<{ text: string; failed?: boolean } | undefined>(undefined);

export function refresh(): void {
  revision.set(revision.get() + 1);
}
addEventListener('focus', refresh);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Data stays while it is refreshed, but never stands in for that of other `keys`. `delay` waits out quick changes. */
export function useLoad<Data>(load: (signal: AbortSignal) => Promise<Data>, keys: unknown[], delay = 0): Load<Data> {
  const key = JSON.stringify(keys);
  const [last, setLast] = useState<{ key: string; data?: Data; error?: string }>();
  const [tries, setTries] = useState(0);
  const seen = revision.use();
  useEffect(() => {
    const stop = new AbortController();
    // A failed refresh leaves the data, and with it any form that is being filled in.
    const settle = (outcome: object): void => {
      if (!stop.signal.aborted) setLast((was) => ({ key, data: was?.key === key ? was.data : undefined, ...outcome }));
    };
    const start = (): Promise<void> =>
      load(stop.signal).then(
        (data) => settle({ data }),
        (error) => settle({ error: messageOf(error) }),
      );
    const timer = setTimeout(start, delay);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [key, tries, seen]);
  return { ...(last?.key === key && last), retry: () => setTries(tries + 1) };
}

/** Runs a change, and reports the text that it gives or its failure. */
export function useChange(): [busy: boolean, run: (change: () => Promise<unknown>) => Promise<void>] {
  const [busy, setBusy] = useState(false);
  const run = async (change: () => Promise<unknown>): Promise<void> => {
    setBusy(true);
    try {
      const text = await change();
      if (typeof text === 'string') notice.set({ text });
    } catch (error) {
      notice.set({ text: messageOf(error), failed: true });
    }
    setBusy(false);
    refresh();
  };
  return [busy, run];
}
