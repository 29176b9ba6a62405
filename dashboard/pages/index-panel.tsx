// The index's progress, its gaps and the paths that it skipped.
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { byteSize, count } from '../../src/core/phrases.ts';
import { Panel } from '../parts/controls.tsx';
import { Gaps, Loaded } from '../parts/states.tsx';
import { api } from '../state/api.ts';
import { useChange, useLoad } from '../state/load.ts';

const MAX_SKIPPED = 200;

function Meter({ label, done, total }: { label: string; done: number; total: number }): JSX.Element {
  return (
    <label class="meter">
      {label}
      <span class="muted">
        {done.toLocaleString('en')} of {total.toLocaleString('en')}
      </span>
      <progress value={done} max={total || 1} />
    </label>
  );
}

export function IndexPanel(): JSX.Element {
  const load = useLoad((signal) => api('status', {}, signal), []);
  const [busy, run] = useChange();
  const { data } = load;
  const isBehind = data && (data.pending > 0 || (data.model.ready && data.vectors.done < data.vectors.total));
  useEffect(() => {
    const timer = setTimeout(() => document.hidden || load.retry(), isBehind || busy ? 2000 : 20_000);
    return () => clearTimeout(timer);
  }, [data, busy]);
  const finish = (isBehind || busy) && (
    <button type="button" disabled={busy} onClick={() => run(() => api('index', {}))}>
      {busy ? 'Indexing…' : 'Finish now'}
    </button>
  );
  return (
    <Panel title="Index" aside={finish}>
      <Loaded load={load}>
        {({ files, pending, lines, symbols, vectors, skipped, cache, gaps }) => (
          <>
            <Meter label="Files" done={files} total={files + pending} />
            <Meter label="Passages searchable by meaning" {...vectors} />
            <p class="muted">
              {count(lines, 'line')} · {count(symbols, 'symbol')} · {byteSize(cache.bytes)} on disk
            </p>
            <Gaps gaps={gaps} />
            {skipped.length > 0 && (
              <details>
                <summary>{count(skipped.length, 'path')} skipped</summary>
                <ul class="rows">
                  {skipped.slice(0, MAX_SKIPPED).map(({ path, reason }) => (
                    <li key={path}>
                      <span class="ref grow">{path}</span>
                      <span class="muted">{reason}</span>
                    </li>
                  ))}
                  {skipped.length > MAX_SKIPPED && (
                    <li>
                      <code>codelore status --json</code> lists them all.
                    </li>
                  )}
                </ul>
              </details>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
