// Writes a new memory or edits one.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { CATEGORIES, MAX_TEXT, type Recalled, SCOPES } from '../../src/features/memory/memory.ts';
import { api, type Input } from '../state/api.ts';
import { useChange } from '../state/load.ts';
import { amend } from '../state/route.ts';

const CHOICES = { category: CATEGORIES, importance: ['1', '2', '3', '4', '5'], scope: SCOPES };

const listOf = (text: string, separator: string): string[] =>
  text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);

export function MemoryForm({ memory, about = '' }: { memory?: Recalled; about?: string }): JSX.Element {
  const [first] = useState({
    text: memory?.text ?? '',
    category: memory?.category ?? 'learning',
    importance: String(memory?.importance ?? 3),
    scope: memory?.scope ?? 'personal',
    tags: memory?.tags.join(', ') ?? '',
    about: memory ? [...memory.about.map(({ ref }) => ref), ...memory.links].join('\n') : about,
  });
  const [values, setValues] = useState(first);
  const [busy, run] = useChange();
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const close = (): void => amend({ edit: undefined, about: undefined });
  const bind = (name: keyof typeof first) => ({
    value: values[name],
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      setValues({ ...values, [name]: currentTarget.value }),
  });
  const save = async (): Promise<string | undefined> => {
    const all = {
      ...values,
      importance: Number(values.importance),
      tags: listOf(values.tags, ','),
      about: listOf(values.about, '\n'),
    };
    // Sending the text or the references again would vouch for a stale memory, so only what changed is sent.
    const given = Object.entries(all).filter(
      ([name]) => !memory || values[name as keyof typeof first] !== first[name as keyof typeof first],
    );
    const saved =
      given.length > 0 &&
      (await api('remember', { id: memory?.id, ...Object.fromEntries(given) } as Input<'remember'>));
    close();
    return saved ? [`Memory ${saved.outcome}.`, ...saved.gaps.map(({ message }) => message)].join(' ') : undefined;
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    void run(save);
  };
  return (
    <form class="card pad stack" onSubmit={submit}>
      <label>
        Text
        <textarea ref={field} rows={5} required maxLength={MAX_TEXT} {...bind('text')} />
      </label>
      <label>
        About, one reference a line
        <textarea class="ref" rows={2} placeholder="src/cache.ts#Cache.flush" {...bind('about')} />
      </label>
      <div class="bar">
        {(['category', 'importance', 'scope'] as const).map((name) => (
          <label key={name} class="named">
            {name}
            <select {...bind(name)}>
              {CHOICES[name].map((choice) => (
                <option key={choice}>{choice}</option>
              ))}
            </select>
          </label>
        ))}
        <label class="grow">
          Tags
          <input placeholder="billing, retries" {...bind('tags')} />
        </label>
      </div>
      <div class="bar">
        <button type="submit" class="primary" disabled={busy}>
          Save
        </button>
        <button type="button" onClick={close}>
          Cancel
        </button>
      </div>
    </form>
  );
}
