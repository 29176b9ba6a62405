// Every stored session and its checkpoints, each with its agent and its current state.
import type { JSX } from 'preact';
import { count, someOf } from '../../../src/core/phrases.ts';
import {
  type ChangeState,
  type CheckpointSummary,
  type SessionSummary,
  STATE_WORDS,
} from '../../../src/features/edit/result.ts';
import { ChangeButton, Expander } from '../../parts/controls.tsx';
import { Diff } from '../../parts/diff.tsx';
import { Empty, Gaps, Loaded, More } from '../../parts/states.tsx';
import { PathList, When } from '../../parts/text.tsx';
import { api } from '../../state/api.ts';
import { useLoad, usePages } from '../../state/load.ts';
import { type Query, replaceQuery } from '../../state/route.ts';

const PAGE = 50;
const ACTIONS = { undo: 'Undo: take it out', redo: 'Redo: put it back' };
const TONES: Partial<Record<ChangeState, string>> = {
  applied: 'accent',
  committed: 'accent',
  changed: 'warn',
  absent: 'warn',
};
const LIFECYCLES = {
  active: 'open',
  open: 'open',
  parked: 'parked',
  kept: 'ended',
  discarded: 'discarded',
  merged: 'merged',
};

function State({ state, undoneBy }: { state: ChangeState; undoneBy?: number }): JSX.Element {
  return <span class={`tag ${TONES[state] ?? ''}`}>{undoneBy ? `undone by #${undoneBy}` : STATE_WORDS[state]}</span>;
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

function Checkpoint({
  checkpoint,
  isOpen,
  onToggle,
}: {
  checkpoint: CheckpointSummary;
  isOpen: boolean;
  onToggle(): void;
}): JSX.Element {
  const { id, kind, purpose, paths, time, agent, state, action, review, undoneBy } = checkpoint;
  const undo = async (): Promise<string> => (await api('session', { action: 'undo', checkpoint: id })).summary;
  return (
    <article class="card" aria-label={`Checkpoint ${id}`}>
      <header class="bar pad">
        <Expander isOpen={isOpen} onToggle={onToggle}>
          <b class={undoneBy ? 'struck' : ''}>{purpose || kind}</b>
          <span class="muted">
            #{id} · {agent && `${agent} · `}
            <When time={time} /> · {someOf(paths)}
          </span>
        </Expander>
        {review && !undoneBy && <span class="tag warn">review</span>}
        {/* "In the files" would read as if the edit that an undo took out were there. */}
        {action === 'redo' && state === 'applied' ? (
          <span class="tag">in effect</span>
        ) : (
          <State state={state} undoneBy={undoneBy} />
        )}
        {action && <ChangeButton change={undo}>{ACTIONS[action]}</ChangeButton>}
      </header>
      {isOpen && <PathList paths={paths} />}
      {isOpen && <CheckpointDiff checkpoint={id} />}
    </article>
  );
}

function Checkpoints({ id, opened }: { id: number; opened: number }): JSX.Element {
  const [load, pages] = usePages(`checkpoints ${id}`, PAGE, (limit, signal) =>
    api('session', { action: 'log', id, limit }, signal),
  );
  // The address names the session too, so that it stays open when an agent starts a newer one.
  const toggle = (checkpoint: number): void =>
    replaceQuery({ session: `s${id}`, checkpoint: checkpoint === opened ? undefined : checkpoint });
  return (
    <Loaded load={load}>
      {({ checkpoints = [], total = 0, gaps }) => (
        <>
          {checkpoints.length === 0 && <Empty title="This session has no checkpoints" />}
          {checkpoints.map((checkpoint) => (
            <Checkpoint
              key={checkpoint.id}
              checkpoint={checkpoint}
              isOpen={checkpoint.id === opened}
              onToggle={() => toggle(checkpoint.id)}
            />
          ))}
          <More {...pages} total={total} />
          <Gaps gaps={gaps} />
        </>
      )}
    </Loaded>
  );
}

function Session({
  session,
  isOpen,
  opened,
}: {
  session: SessionSummary;
  isOpen: boolean;
  opened: number;
}): JSX.Element {
  const { id, name, state, edits, agents, branches, time, checkpoints, toReview } = session;
  const facts = [
    LIFECYCLES[state],
    agents.join(', '),
    count(checkpoints, 'checkpoint'),
    branches.length > 0 && `on ${someOf(branches)}`,
  ];
  return (
    <section class="stack session" aria-label={`Session ${id}`}>
      <header class="bar">
        <Expander isOpen={isOpen} onToggle={() => replaceQuery({ session: isOpen ? 'none' : `s${id}` })}>
          <b>{name}</b>
          <span class="muted">
            {facts.filter(Boolean).join(' · ')}
            {time && ' · '}
            {time && <When time={time} />}
          </span>
        </Expander>
        {toReview > 0 && <span class="tag warn">{toReview} to review</span>}
        {edits && <State state={edits} />}
      </header>
      {isOpen && <Checkpoints id={id} opened={opened} />}
    </section>
  );
}

export function Sessions({ query }: { query: Query }): JSX.Element {
  const [load, pages] = usePages('sessions', PAGE, (limit, signal) =>
    api('session', { action: 'list', limit }, signal),
  );
  return (
    <Loaded load={load}>
      {({ sessions = [], total = 0, gaps }) => {
        const chosen = query.session
          ? sessions.find(({ id, name }) => query.session === `s${id}` || query.session === name)
          : sessions.toSorted((a, b) => (b.time ?? '').localeCompare(a.time ?? ''))[0];
        return (
          <>
            {sessions.length === 0 && (
              <Empty title="No edits yet">Each edit through codelore leaves a checkpoint that you can undo here.</Empty>
            )}
            {sessions.map((session) => (
              <Session
                key={session.id}
                session={session}
                isOpen={session === chosen}
                opened={Number(query.checkpoint)}
              />
            ))}
            <More {...pages} total={total} />
            <Gaps gaps={gaps} />
          </>
        );
      }}
    </Loaded>
  );
}
