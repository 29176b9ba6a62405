// The changes that wait for approval, and the checkpoints of those that were made.
import type { JSX } from 'preact';
import { ChangeButton } from '../../parts/controls.tsx';
import { Empty, Gaps, Loaded } from '../../parts/states.tsx';
import { api } from '../../state/api.ts';
import { live } from '../../state/live.ts';
import { useLoad } from '../../state/load.ts';
import type { Query } from '../../state/route.ts';
import { Request } from './request.tsx';
import { Sessions } from './sessions.tsx';

export function Changes({ query }: { query: Query }): JSX.Element {
  const { approvedUntil } = live.use();
  const requests = useLoad((signal) => api('approve', {}, signal), []);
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
      <h2>Sessions and their checkpoints</h2>
      <Sessions query={query} />
    </div>
  );
}
