// The callers or users of a symbol, with the other mentions of its name. For a whole file, its importers.
import type { JSX } from 'preact';
import { isData, isType } from '../../src/core/definitions.ts';
import type { FileSymbol } from '../../src/interfaces/http/dashboard/file.ts';
import { api } from '../state/api.ts';
import { useLoad } from '../state/load.ts';
import { Panel } from './controls.tsx';
import { Sites, siteOf } from './site.tsx';
import { Gaps, Loaded } from './states.tsx';

/** Holding an arrow key down should not send a request for each line that it passes. */
export const DELAY_MS = 150;

/** A `#` in the file's name would be read as the start of the symbol's. */
export function targetOf(path: string, { ref, line }: FileSymbol): string {
  return path.includes('#') ? `${path}:${line}` : ref;
}

export function Callers({ path, symbol }: { path: string; symbol?: FileSymbol }): JSX.Element {
  const direction = !symbol ? 'importers' : isData(symbol.kind) || isType(symbol.kind) ? 'references' : 'callers';
  const target = symbol ? targetOf(path, symbol) : path;
  const load = useLoad((signal) => api('trace', { target, direction, limit: 500 }, signal), [target], DELAY_MS);
  const title = { importers: 'Imported by', references: 'Used by', callers: 'Callers' }[direction];
  const { mentions = [], otherUses = [] } = load.data ?? {};
  const others = [
    ...otherUses.map((edge) => ({ ...siteOf(edge), tag: 'used, not called' })),
    ...mentions.map((mention) => ({ ...mention, tag: mention.reason })),
  ];
  return (
    <>
      <Panel title={title} aside={<span class="muted">{load.data?.total}</span>}>
        <Loaded load={load}>
          {({ edges, remarks, gaps }) => (
            <>
              {edges.length === 0 && (
                <p class="muted">
                  {others.length > 0 ? 'None found, but see the mentions below.' : 'None found in this repository.'}
                </p>
              )}
              <Sites name={`callers of ${target}`} sites={edges.map(siteOf)} />
              <Gaps gaps={gaps} remarks={remarks} />
            </>
          )}
        </Loaded>
      </Panel>
      {others.length > 0 && (
        <Panel title="Other mentions">
          <Sites name={`mentions of ${target}`} sites={others} />
        </Panel>
      )}
    </>
  );
}
