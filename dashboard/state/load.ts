// Hooks that load data and make changes. What is on the screen is reloaded whenever something may have changed it.
import { useEffect, useState } from 'preact/hooks';
import { RequestError } from './api.ts';
import { useKeptNumber } from './place.ts';
import { createStore } from './store.ts';

export interface Load<Data> {
  data?: Data;
  error?: string;
  errorCode?: string;
  /** The data may be out of date, and is being loaded again. */
  isReloading?: boolean;
  retry(): void;
}

/** After these errors, what was loaded before is no longer true. */
const GONE = ['not-found', 'withheld'];

const revision = createStore(0);
export const notice = createStore<{ text: string; failed?: boolean } | undefined>(undefined);

export function refresh(): void {
  revision.set(revision.get() + 1);
}
addEventListener('focus', refresh);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Old data stays on the screen during a refresh, but not once `keys` change. `delay` debounces the request. */
export function useLoad<Data>(load: (signal: AbortSignal) => Promise<Data>, keys: unknown[], delay = 0): Load<Data> {
  const key = JSON.stringify(keys);
  const [last, setLast] = useState<Omit<Load<Data>, 'retry'> & { key: string; seen: number }>();
  const [tries, setTries] = useState(0);
  const seen = revision.use();
  useEffect(() => {
    const stop = new AbortController();
    // A failed refresh keeps the old data, so that a form which is being filled in stays open.
    const settle = (outcome: object): void => {
      if (!stop.signal.aborted)
        setLast((was) => ({ key, seen, data: was?.key === key ? was.data : undefined, ...outcome }));
    };
    const start = (): Promise<void> =>
      load(stop.signal).then(
        (data) => settle({ data }),
        (error) => {
          const errorCode = error instanceof RequestError ? error.code : undefined;
          settle({ error: messageOf(error), errorCode, ...(GONE.includes(errorCode ?? '') && { data: undefined }) });
        },
      );
    const timer = setTimeout(start, delay);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [key, tries, seen]);
  return { ...(last?.key === key && { ...last, isReloading: last.seen !== seen }), retry: () => setTries(tries + 1) };
}

/** A list that is loaded up to a growing limit. The rows stay on the screen while more are loaded. `name` is its key. */
export function usePages<Data>(
  name: string,
  size: number,
  loadUpTo: (limit: number, signal: AbortSignal) => Promise<Data>,
  delay = 0,
): [Load<Data>, { shown: number; onMore(): void }] {
  const [shown, setShown] = useKeptNumber(name, size);
  const load = useLoad((signal) => loadUpTo(shown, signal), [name], delay);
  const onMore = (): void => {
    setShown(shown + size);
    load.retry();
  };
  return [load, { shown, onMore }];
}

/** Runs a change, and shows the text that it returns, or its error, as a notice. */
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
