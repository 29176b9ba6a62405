// A commit with its message, its parents and its diff.
import type { JSX } from 'preact';
import { count } from '../../../src/core/phrases.ts';
import type { ShownFile } from '../../../src/features/history/shown-diff.ts';
import { Diff } from '../../parts/diff.tsx';
import { Gaps, Loaded, More } from '../../parts/states.tsx';
import { PathLink, Prose, Ref } from '../../parts/text.tsx';
import { api } from '../../state/api.ts';
import { useLoad } from '../../state/load.ts';
import { useKeptNumber } from '../../state/place.ts';

const FILES_AT_ONCE = 30;

function ChangedFile({
  file: { path, oldPath, status, added, removed, note, omitted, hunks },
}: {
  file: ShownFile;
}): JSX.Element {
  const lines = hunks.flatMap(({ oldStart, oldCount, newStart, newCount, lines }) =>
    [`@@ -${oldStart},${oldCount} +${newStart},${newCount} @@`].concat(lines),
  );
  return (
    <section class="card" aria-label={path}>
      <header class="bar pad">
        {status === 'deleted' ? <span class="ref">{path}</span> : <PathLink path={path} />}
        <span class="muted">
          {status}
          {oldPath && ` from ${oldPath}`}
          {added + removed > 0 && `, +${added} −${removed}`}
          {omitted && `, not shown: ${omitted}`}
        </span>
        {note && <span class="tag warn wrap">{note}</span>}
      </header>
      {lines.length > 0 && <Diff text={lines.join('\n')} />}
    </section>
  );
}

export function Commit({ revision }: { revision: string }): JSX.Element {
  const load = useLoad((signal) => api('git', { action: 'show', revision }, signal), [revision]);
  const [shown, setShown] = useKeptNumber('files', FILES_AT_ONCE);
  return (
    <Loaded load={load}>
      {(result) => {
        if (result.action !== 'show') return null;
        const { commit, files = [], gaps } = result;
        const [subject, ...rest] = commit.message.split('\n');
        const body = rest.join('\n').trim();
        return (
          <>
            <h1>
              {subject} <small>commit:{commit.hash.slice(0, 10)}</small>
            </h1>
            <p class="bar muted">
              {commit.date} · {commit.author} · {count(files.length, 'file')}
              {commit.parents.length > 0 &&
                (commit.parents.length > 1 ? ' · parents, compared with the first:' : ' · parent:')}
              {commit.parents.map((parent) => (
                <Ref key={parent} to={`commit:${parent.slice(0, 10)}`} />
              ))}
            </p>
            {body && (
              <article class="card pad">
                <Prose text={body} />
              </article>
            )}
            {files.slice(0, shown).map((file) => (
              <ChangedFile key={file.path} file={file} />
            ))}
            <More shown={shown} total={files.length} onMore={() => setShown(shown + FILES_AT_ONCE)} />
            <Gaps gaps={gaps} />
          </>
        );
      }}
    </Loaded>
  );
}
