// What waits for approval, and the checkpoints of what was changed.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { someOf } from '../../src/core/phrases.ts';
import { type CheckpointSummary, STATE_WORDS } from '../../src/features/edit/result.ts';
import type { PendingRequest } from '../../src/project/policy/requests.ts';
import { ChangeButton, Select } from '../parts/controls.tsx';
import { Diff } from '../parts/diff.tsx';
import { Empty, Gaps, Loaded, More } from '../parts/states.tsx';
import { When } from '../parts/text.tsx';
import { api } from '../state/api.ts';
import { live } from '../state/live.ts';
import { useLoad } from '../state/load.ts';
import { amend, type Query } from '../state/route.ts';

const PAGE = 50;

function Request({
  request: { id, title, client, root, detail, destructive, expires },
}: {
  request: PendingRequest;
}): JSX.Element {
  const answer = (deny: boolean) => async (): Promise<string> => {
    await api('approve', { id, deny });
    return deny ? 'Denied.' : 'Approved. If the agent is no longer waiting, tell it to try again.';
  };
  return (
    <article class="card request">
      <header class="bar pad">
        <div class="grow wrap">
          <b>{title}</b> {destructive && <span class="tag bad">destructive</span>}
          <p class="muted" title={root}>
            {client} in {root.split(/[\\/]/).at(-1)} · request {id} · expires <When time={expires} />
          </p>
        </div>
        <ChangeButton change={answer(true)}>Deny</ChangeButton>
        <ChangeButton primary change={answer(false)}>
          Approve
        </ChangeButton>
      </header>
      <Diff text={detail} />
    </article>
  );
}

function CheckpointDiff({ checkpoint }: { checkpoint: number }): JSX.Element {
  const load = useLoad((signal) => api('session', { action: 'diff', checkpoint }, signal), [checkpoint]);
  return (
    <Loaded load={load}>
      {({ diff, gaps }) => (
        <>
          <Diff text={diff || 'No file changed.'} />
          <Gaps gaps={gaps} />
        </>
      )}
    </Loaded>
  );
}

function Checkpoint({ one, isOpen }: { one: CheckpointSummary; isOpen: boolean }): JSX.Element {
  const { id, kind, purpose, paths, time, agent, state, action, review, undoneBy } = one;
  const undo = async (): Promise<string> => (await api('session', { action: 'undo', checkpoint: id })).summary;
  return (
    <article class="card" aria-label={`Checkpoint ${id}`}>
      <header class="bar pad">
        <button
          type="button"
          class="grow opener"
          aria-expanded={isOpen}
          onClick={() => amend({ checkpoint: isOpen ? undefined : id })}
        >
          <b class={undoneBy ? 'struck' : ''}>{purpose || kind}</b>
          <span class="muted">
            #{id} · {agent && `${agent} · `}
            <When time={time} /> · {someOf(paths)}
          </span>
        </button>
        {review && !undoneBy && <span class="tag warn">review</span>}
        {state !== 'applied' && <span class="tag">{undoneBy ? `undone by #${undoneBy}` : STATE_WORDS[state]}</span>}
        {action && <ChangeButton change={undo}>{action === 'redo' ? 'Redo' : 'Undo'}</ChangeButton>}
      </header>
      {isOpen && <CheckpointDiff checkpoint={id} />}
    </article>
  );
}

function Log({ id, opened }: { id: number; opened: number }): JSX.Element {
  const [shown, setShown] = useState(PAGE);
  const load = useLoad((signal) => api('session', { action: 'log', id, limit: shown }, signal), [id, shown]);
  return (
    <Loaded load={load}>
      {({ checkpoints = [], total = 0, gaps }) => (
        <>
          {checkpoints.length === 0 && <Empty title="This session has no checkpoints" />}
          {checkpoints.map((one) => (
            <Checkpoint key={one.id} one={one} isOpen={one.id === opened} />
          ))}
          <More shown={shown} total={total} onMore={() => setShown(shown + PAGE)} />
          <Gaps gaps={gaps} />
        </>
      )}
    </Loaded>
  );
}

export function Changes({ query }: { query: Query }): JSX.Element {
  const { approvedUntil } = live.use();
  const requests = useLoad((signal) => api('approve', {}, signal), []);
  const list = useLoad((signal) => api('session', { action: 'list', limit: 200 }, signal), []);
  const sessions = list.data?.sessions ?? [];
  const latest = sessions.toSorted((a, b) => (b.time ?? '').localeCompare(a.time ?? ''))[0];
  const chosen = sessions.find(({ id, name }) => query.session === `s${id}` || query.session === name) ?? latest;
  // Keys that are plain numbers would be put in ascending order.
  const options = Object.fromEntries(
    sessions.map(({ id, name, state, time }) => {
      const day = time ? `, ${new Date(time).toLocaleDateString()}` : '';
      return [`s${id}`, `${name} (${state}${day})`];
    }),
  );
  return (
    <div class="page">
      <h1>Changes</h1>
      {approvedUntil && (
        <div class="banner bar">
          <span class="grow">Agents need no approval until {new Date(approvedUntil).toLocaleString()}.</span>
          <ChangeButton change={() => api('approve', { revoke: true })}>Revoke</ChangeButton>
        </div>
      )}
      <h2>Waiting for approval</h2>
      <Loaded load={requests}>
        {({ pending, gaps }) => (
          <>
            {pending.length === 0 && (
              <Empty title="Nothing waits">An agent's edit or command shows here before it happens.</Empty>
            )}
            {pending.map((request) => (
              <Request key={request.id} request={request} />
            ))}
            <Gaps gaps={gaps} />
          </>
        )}
      </Loaded>
      <div class="bar">
        <h2 class="grow">Checkpoints</h2>
        {chosen && (
          <Select
            label="Session"
            value={`s${chosen.id}`}
            options={options}
            onChange={(session) => amend({ session })}
          />
        )}
      </div>
      <Loaded load={list}>
        {() =>
          chosen ? (
            <Log id={chosen.id} opened={Number(query.checkpoint)} />
          ) : (
            <Empty title="No edits yet">Each edit through codelore leaves a checkpoint that you can undo here.</Empty>
          )
        }
      </Loaded>
    </div>
  );
}
