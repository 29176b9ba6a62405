// How loading, failure, emptiness and gaps look, the same on every page.
import type { ComponentChildren, JSX } from 'preact';
import type { Gap } from '../../src/core/gaps.ts';
import type { Load } from '../state/load.ts';
import { Prose } from './text.tsx';

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <b>{title}</b>
      <p>{children}</p>
    </div>
  );
}

export function Failure({ message, retry }: { message: string; retry(): void }): JSX.Element {
  return (
    <div class="failure" role="alert">
      <Prose text={message} />
      <button type="button" onClick={retry}>
        Try again
      </button>
    </div>
  );
}

export function Loaded<Data>({
  load,
  children,
}: {
  load: Load<Data>;
  children(data: Data): ComponentChildren;
}): JSX.Element {
  if (load.error || load.data !== undefined)
    return (
      <>
        {load.isReloading && <div class="reloading" role="progressbar" aria-label="Reloading" />}
        {load.error && <Failure message={load.error} retry={load.retry} />}
        {load.data !== undefined && children(load.data)}
      </>
    );
  return (
    <div class="loading" role="progressbar" aria-label="Loading">
      <i />
      <i />
      <i />
    </div>
  );
}

/** `remarks` say what an answer leaves out by design. */
export function Gaps({ gaps, remarks = [] }: { gaps: readonly Gap[]; remarks?: readonly string[] }): JSX.Element {
  return (
    <ul class="gaps">
      {[...new Set([...remarks, ...gaps.map(({ message }) => message)])].map((message) => (
        <li key={message}>
          <Prose text={message} />
        </li>
      ))}
    </ul>
  );
}

export function More({ shown, total, onMore }: { shown: number; total: number; onMore(): void }): JSX.Element | null {
  if (shown >= total) return null;
  return (
    <button type="button" class="more" onClick={onMore}>
      Show more ({shown.toLocaleString('en')} of {total.toLocaleString('en')})
    </button>
  );
}
