// A table or an environment variable, with every line that defines, uses or names it.
import type { JSX } from 'preact';
import { ROLES } from '../../../src/engine/graph/application/data-use.ts';
import { Panel } from '../../parts/controls.tsx';
import { Sites } from '../../parts/site.tsx';
import { Gaps, Loaded } from '../../parts/states.tsx';
import { api } from '../../state/api.ts';
import { useLoad } from '../../state/load.ts';
import { href } from '../../state/route.ts';

export function DataPage({ reference }: { reference: string }): JSX.Element {
  const load = useLoad((signal) => api('read', { targets: [reference] }, signal), [reference]);
  const isTable = reference.startsWith('table:');
  return (
    <div class="page">
      <a href={href('app', { view: isTable ? 'tables' : 'env' })}>← All {isTable ? 'tables' : 'variables'}</a>
      <h1>{reference}</h1>
      <Loaded load={load}>
        {({ items: [item], gaps }) => (
          <>
            {Object.entries(ROLES).map(([role, title]) => {
              const sites = item?.uses?.filter((use) => use.role === role) ?? [];
              return (
                // A table without this panel would seem never to be written.
                (sites.length > 0 || (isTable && role === 'writes')) && (
                  <div key={role} class="card pad">
                    <Panel title={title} aside={<span class="muted">{sites.length}</span>}>
                      {sites.length === 0 && (
                        <p class="muted">None was found. See the notes at the end for the kinds that are missed.</p>
                      )}
                      <Sites name={role} sites={sites} first={8} />
                    </Panel>
                  </div>
                )
              );
            })}
            <Gaps gaps={gaps} remarks={item?.notes} />
          </>
        )}
      </Loaded>
    </div>
  );
}
