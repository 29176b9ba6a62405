// Writes a new memory or edits one. What is typed is a draft until it is saved or discarded.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { CATEGORIES, MAX_TEXT, type Recalled, SCOPES } from '../../../src/features/memory/memory.ts';
import { Prose } from '../../parts/text.tsx';
import { api, type Input } from '../../state/api.ts';
import { type Draft, type Fields, keepDraft, subjectOfNewDraft, useDrafts } from '../../state/drafts.ts';
import { useChange } from '../../state/load.ts';
import { replaceQuery } from '../../state/route.ts';

const CHOICES = { category: CATEGORIES, importance: ['1', '2', '3', '4', '5'], scope: SCOPES };

const listOf = (text: string, separator: string): string[] =>
  text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);

function fieldsOf(memory: Recalled | undefined, about = ''): Fields {
  return {
    text: memory?.text ?? '',
    category: memory?.category ?? 'learning',
    importance: String(memory?.importance ?? 3),
    scope: memory?.scope ?? 'personal',
    tags: memory?.tags.join(', ') ?? '',
    about: memory ? [...memory.about.map(({ ref }) => ref), ...memory.links].join('\n') : about,
  };
}

const differences = (a: Fields, b: Fields): (keyof Fields)[] =>
  (Object.keys(a) as (keyof Fields)[]).filter((name) => a[name] !== b[name]);

/** The fields that the draft changes and that someone else has changed to something different. */
const conflictsOf = ({ base, values }: Draft, present: Fields): (keyof Fields)[] =>
  differences(base, values).filter((name) => present[name] !== base[name] && present[name] !== values[name]);

/** `seen` is the memory as the page showed it when the user chose to save. */
async function save(draft: Draft, seen: Recalled | undefined): Promise<string | undefined> {
  const { base, values } = draft;
  const [present] = seen ? (await api('memory', { id: seen.id })).memories : [];
  const changed = differences(base, values);
  if (present && differences(fieldsOf(seen), fieldsOf(present)).some((name) => changed.includes(name)))
    throw new Error('Not saved: this memory was changed meanwhile. Compare the two versions.');
  const all = {
    ...values,
    importance: Number(values.importance),
    tags: listOf(values.tags, ','),
    about: listOf(values.about, '\n'),
  };
  // Sending the text or the references again would mark a stale memory as current, so only what changed is sent.
  const given = seen ? Object.fromEntries(changed.map((name) => [name, all[name]])) : all;
  if (Object.keys(given).length === 0) return undefined;
  const { outcome, gaps } = await api('remember', {
    id: seen?.id,
    expect: present?.revision,
    ...given,
  } as Input<'remember'>);
  return [`Memory ${outcome}.`, ...gaps.map(({ message }) => message)].join(' ');
}

interface Props {
  /** The id of the draft. */
  id: string;
  memory?: Recalled;
  /** Whether the user has just opened this form, as opposed to having left a draft in it earlier. */
  isAsked: boolean;
}

export function MemoryForm({ id, memory, isAsked }: Props): JSX.Element {
  const present = fieldsOf(memory, subjectOfNewDraft(id));
  const stored = useDrafts()[id];
  const draft = stored ?? { base: present, values: present };
  const conflicts = memory ? conflictsOf(draft, present) : [];
  const isForgotten = !memory && subjectOfNewDraft(id) === undefined;
  const [busy, run] = useChange();
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => void (isAsked && field.current?.focus()), [isAsked]);
  const close = (): void => {
    keepDraft(id);
    if (isAsked) replaceQuery({ edit: undefined, about: undefined });
  };
  const bind = (name: keyof Fields) => ({
    value: draft.values[name],
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      keepDraft(id, { ...draft, values: { ...draft.values, [name]: currentTarget.value } }),
  });
  const submit = (event: Event): void => {
    event.preventDefault();
    // Pressing Enter in a field must not overwrite someone else's change.
    if (conflicts.length === 0) overwrite();
  };
  const overwrite = (): void =>
    void run(async () => {
      const outcome = await save(draft, memory);
      close();
      return outcome;
    });
  return (
    <form class="card pad stack" onSubmit={submit}>
      {isForgotten && <p class="banner">This memory was forgotten meanwhile. Saving makes a new one.</p>}
      {conflicts.length > 0 && (
        <div class="banner stack" role="alert">
          This memory was changed while you were editing it.
          {conflicts.map((name) => (
            <p key={name} class="card pad theirs">
              <small>Its {name} now:</small> <Prose text={present[name]} />
            </p>
          ))}
        </div>
      )}
      <label>
        Text
        <textarea ref={field} rows={5} required maxLength={MAX_TEXT} {...bind('text')} />
      </label>
      <label>
        About: files, folders or symbols, one per line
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
        {conflicts.length > 0 ? (
          <button key="overwrite" type="button" class="danger" disabled={busy} onClick={overwrite}>
            Replace it with mine
          </button>
        ) : (
          <button key="save" type="submit" class="primary" disabled={busy}>
            Save
          </button>
        )}
        <button type="button" onClick={close}>
          {stored ? 'Discard my draft' : 'Cancel'}
        </button>
        {stored && <span class="muted">Not saved yet. The draft stays in this browser.</span>}
      </div>
    </form>
  );
}
