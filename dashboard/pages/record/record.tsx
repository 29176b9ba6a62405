// The page of a commit, pull request, issue or comment.
import type { JSX } from 'preact';
import type { Query } from '../../state/route.ts';
import { Commit } from './commit.tsx';
import { Discussion } from './discussion.tsx';

export function RecordPage({ query: { ref = '' } }: { query: Query }): JSX.Element {
  const revision = /^commit:(.+)/.exec(ref)?.[1];
  return <div class="page">{revision ? <Commit revision={revision} /> : <Discussion reference={ref} />}</div>;
}
