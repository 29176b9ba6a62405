// A change that waits for approval. Every path is listed above the buttons, however long the diff is.
import type { JSX } from 'preact';
import type { PendingRequest } from '../../../src/project/policy/requests.ts';
import { ChangeButton } from '../../parts/controls.tsx';
import { Diff } from '../../parts/diff.tsx';
import { PathList, When } from '../../parts/text.tsx';
import { api } from '../../state/api.ts';

export function Request({ request }: { request: PendingRequest }): JSX.Element {
  const { id, title, client, root, detail, destructive, expires, paths } = request;
  const answer = (deny: boolean) => async (): Promise<string> => {
    await api('approve', { id, deny });
    return deny ? 'Denied.' : 'Approved. If the agent is no longer waiting, tell it to try again.';
  };
  return (
    <article class="card request">
      <header class="stack pad">
        <div class="wrap">
          <b>{title}</b> {destructive && <span class="tag bad">destructive</span>}
          <p class="muted" title={root}>
            {client} in {root.split(/[\\/]/).at(-1)} · request {id} · expires <When time={expires} />
          </p>
        </div>
        {paths.length > 0 && <PathList paths={paths} asText />}
        <div class="bar">
          <ChangeButton primary change={answer(false)}>
            Approve
          </ChangeButton>
          <ChangeButton change={answer(true)}>Deny</ChangeButton>
        </div>
      </header>
      <Diff text={detail} />
    </article>
  );
}
