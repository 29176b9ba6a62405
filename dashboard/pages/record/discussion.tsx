// A pull request or issue, with its comments in threads.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Comment } from '../../../src/core/discussion.ts';
import type { DiscussionView } from '../../../src/interfaces/http/dashboard/discussion.ts';
import { Gaps, Loaded } from '../../parts/states.tsx';
import { Linked, PathLink, Prose, When } from '../../parts/text.tsx';
import { owner } from '../../state/api.ts';
import { useLoad } from '../../state/load.ts';

function Post({ comment, isReply, isAsked }: { comment: Comment; isReply: boolean; isAsked: boolean }): JSX.Element {
  const { id, author = 'a deleted account', createdAt, verdict, path, line, code, body } = comment;
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => void (isAsked && element.current?.scrollIntoView({ block: 'nearest' })), [isAsked]);
  return (
    <article ref={element} class="post pad stack" aria-label={`comment:${id}`} aria-current={isAsked}>
      <header class="bar">
        <b>{author}</b>
        <When time={createdAt} />
        {verdict && <span class="tag">{verdict}</span>}
        {path && !isReply && (
          // The file may have changed since the review, so the link does not go to the line.
          <span class="muted">
            on <PathLink path={path} />
            {line && `, line ${line}`}
          </span>
        )}
      </header>
      {code && !isReply && <code class="block">{code}</code>}
      {body && <Prose text={body} />}
    </article>
  );
}

export function Discussion({ reference }: { reference: string }): JSX.Element {
  const load = useLoad((signal) => owner<DiscussionView>('discussion', { ref: reference }, signal), [reference]);
  return (
    <Loaded load={load}>
      {({ ref, asked, title, body, notes, threads, gaps }) => (
        <>
          <h1>
            {title} <small>{ref}</small>
          </h1>
          {notes.map((note) => (
            <p key={note} class="muted">
              <Linked text={note} />
            </p>
          ))}
          {body && (
            <article class="card pad">
              <Prose text={body} />
            </article>
          )}
          {threads.map((thread) => (
            <div key={thread[0]?.id} class="card">
              {thread.map((comment, index) => (
                <Post
                  key={comment.id}
                  comment={comment}
                  isReply={index > 0}
                  isAsked={asked === `comment:${comment.id}`}
                />
              ))}
            </div>
          ))}
          <Gaps gaps={gaps} />
        </>
      )}
    </Loaded>
  );
}
