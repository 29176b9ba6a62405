// Browses folders and files. Selecting a line of a file shows what is known about it.
import type { JSX } from 'preact';
import { count } from '../../../src/core/phrases.ts';
import type { FileView } from '../../../src/interfaces/http/dashboard/file.ts';
import { Empty, Loaded } from '../../parts/states.tsx';
import { Crumbs } from '../../parts/text.tsx';
import { owner } from '../../state/api.ts';
import { useLoad } from '../../state/load.ts';
import { href, type Query } from '../../state/route.ts';
import { Folder } from './folder.tsx';
import { Source } from './source.tsx';

function Gone({ path, query }: { path: string; query: Query }): JSX.Element {
  const load = useLoad((signal) => owner<string[]>('moved', { path }, signal), [path]);
  return (
    <div class="page">
      <Loaded load={load}>
        {(paths) => (
          <Empty title={`There is no file ${path}`}>
            {paths.length === 0 ? 'It was deleted, or is on another branch.' : 'It seems to have moved to:'}
            {paths.map((other) => (
              <a key={other} class="ref offer" href={href('files', { ...query, path: other })}>
                {other}
              </a>
            ))}
          </Empty>
        )}
      </Loaded>
    </div>
  );
}

function File({ path, query }: { path: string; query: Query }): JSX.Element {
  const load = useLoad((signal) => owner<FileView>('file', { path }, signal), [path]);
  return (
    <div class="full">
      <header class="bar">
        <Crumbs page="files" path={path} />
        {load.data && <span class="muted">{count(load.data.lines.length, 'line')}</span>}
        <a href={href('activity', { view: 'audit', path })}>Who changed it</a>
        {load.data && <a href={href('map', { path })}>Map</a>}
      </header>
      {load.errorCode === 'not-found' ? (
        <Gone path={path} query={query} />
      ) : load.errorCode === 'withheld' ? (
        <div class="page">
          <Empty title="This file is not shown">{load.error} Open it in your editor.</Empty>
        </div>
      ) : (
        <Loaded load={load}>{(file) => <Source key={path} file={file} query={query} />}</Loaded>
      )}
    </div>
  );
}

export function Files({ query }: { query: Query }): JSX.Element {
  const { path = '', filter = '' } = query;
  return !path || path.endsWith('/') ? <Folder path={path} filter={filter} /> : <File path={path} query={query} />;
}
