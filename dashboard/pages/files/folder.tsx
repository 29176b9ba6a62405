// A folder's entries, and what is remembered about it.
import type { JSX } from 'preact';
import { count } from '../../../src/core/phrases.ts';
import { Filter } from '../../parts/controls.tsx';
import { Icon } from '../../parts/icon.tsx';
import { MemoryPanel } from '../../parts/memory.tsx';
import { Empty, Loaded, More } from '../../parts/states.tsx';
import { Crumbs } from '../../parts/text.tsx';
import { api, owner } from '../../state/api.ts';
import { useLoad } from '../../state/load.ts';
import { useKeptNumber } from '../../state/place.ts';
import { href } from '../../state/route.ts';

const ENTRIES_AT_ONCE = 300;

/** Each entry with its number of files, folders first. With a filter, the matching files at any depth. */
function entriesOf(paths: readonly string[], folder: string, filter: string): [string, number][] {
  const words = filter.toLowerCase().split(/\s+/);
  const entries = new Map<string, number>();
  for (const path of paths) {
    const rest = path.slice(folder.length);
    if (!path.startsWith(folder) || !words.every((word) => rest.toLowerCase().includes(word))) continue;
    const name = (!filter && rest.slice(0, rest.indexOf('/') + 1)) || rest;
    entries.set(name, (entries.get(name) ?? 0) + 1);
  }
  return [...entries].sort(([a], [b]) => Number(b.endsWith('/')) - Number(a.endsWith('/')));
}

export function Folder({ path, filter }: { path: string; filter: string }): JSX.Element {
  const load = useLoad((signal) => owner<string[]>('paths', {}, signal), []);
  const [shown, setShown] = useKeptNumber('entries', ENTRIES_AT_ONCE);
  const memories = useLoad(
    async (signal) => {
      const { memories } = await api('memory', { path: `./${path}`, limit: 1000 }, signal);
      return memories.filter(({ about }) =>
        about.some((link) => link.path.endsWith('/') && path.startsWith(link.path.replace(/^\.\/$/, ''))),
      );
    },
    [path],
  );
  const entries = entriesOf(load.data ?? [], path, filter);
  return (
    <div class="page">
      <div class="bar folder-head">
        <Crumbs page="files" path={path} />
        <Filter name="filter" label="Find a file" />
      </div>
      <Loaded load={memories}>
        {(all) =>
          all.length > 0 && (
            <div class="card pad">
              <MemoryPanel about={path || './'} memories={memories} />
            </div>
          )
        }
      </Loaded>
      <Loaded load={load}>
        {() =>
          entries.length === 0 ? (
            <Empty title="No files here">Ignored and withheld files are not listed.</Empty>
          ) : (
            <div class="card list">
              {entries.slice(0, shown).map(([name, files]) => (
                <a key={name} href={href('files', { path: path + name })}>
                  <Icon name={name.endsWith('/') ? 'folder' : 'files'} />
                  <span class="grow">{name}</span>
                  {name.endsWith('/') && <span class="muted">{count(files, 'file')}</span>}
                </a>
              ))}
            </div>
          )
        }
      </Loaded>
      <More shown={shown} total={entries.length} onMore={() => setShown(shown + ENTRIES_AT_ONCE)} />
    </div>
  );
}
