// Controls that several pages share.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { live } from '../state/live.ts';
import { useChange } from '../state/load.ts';
import { replaceQuery, route } from '../state/route.ts';

interface ChoiceProps {
  label: string;
  value: string;
  /** The label of each value. */
  options: Record<string, string>;
  onChange(value: string): void;
}

export function Tabs({ label, value, options, onChange }: ChoiceProps): JSX.Element {
  return (
    <fieldset class="tabs" aria-label={label}>
      {Object.entries(options).map(([name, words]) => (
        <button key={name} type="button" aria-pressed={name === value} onClick={() => onChange(name)}>
          {words}
        </button>
      ))}
    </fieldset>
  );
}

export function Select({ label, value, options, onChange }: ChoiceProps): JSX.Element {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {Object.entries(options).map(([name, words]) => (
        <option key={name} value={name}>
          {words}
        </option>
      ))}
    </select>
  );
}

/** A text field whose value is the parameter `name` of the address. Typing returns to the first page of results. */
export function Filter({ name, label, hint = label }: { name: string; label: string; hint?: string }): JSX.Element {
  return (
    <input
      class="grow"
      aria-label={label}
      placeholder={hint}
      value={route.use().query[name] ?? ''}
      onInput={(event) => replaceQuery({ [name]: event.currentTarget.value, from: undefined })}
    />
  );
}

interface ExpanderProps {
  isOpen: boolean;
  onToggle(): void;
  children: ComponentChildren;
}

/** The heading of something that can be expanded. */
export function Expander({ isOpen, onToggle, children }: ExpanderProps): JSX.Element {
  return (
    <button type="button" class="grow expander" aria-expanded={isOpen} onClick={onToggle}>
      {children}
    </button>
  );
}

interface ChangeProps {
  change(): Promise<unknown>;
  primary?: boolean;
  /**
   * For an action that cannot be undone: after the first click the button shows this text and waits for a second click.
   */
  confirm?: string;
  children: ComponentChildren;
}

export function ChangeButton({ change, primary, confirm, children }: ChangeProps): JSX.Element {
  const [busy, run] = useChange();
  const [armed, setArmed] = useState(false);
  const { readOnly } = live.use();
  const onClick = (event: MouseEvent): void => {
    // The second half of a double click could land on the next request, which has moved up.
    if (event.detail > 1) return;
    setArmed(!!confirm && !armed);
    if (!confirm || armed) void run(change);
  };
  return (
    <button
      type="button"
      class={armed ? 'danger' : primary ? 'primary' : ''}
      disabled={busy || readOnly}
      title={readOnly ? 'This server is read-only' : undefined}
      onClick={onClick}
      onBlur={() => setArmed(false)}
    >
      {armed ? confirm : children}
    </button>
  );
}

export function Panel({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section class="panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}
