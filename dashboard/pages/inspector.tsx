// What is known about a line: why it is so, who calls it, and what is remembered.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { isData, isTitle, isType } from '../../src/core/definitions.ts';
import type { Recalled } from '../../src/features/memory/memory.ts';
import type { FileSymbol, FileView } from '../../src/interfaces/http/dashboard/file.ts';
import { Panel, Tabs } from '../parts/controls.tsx';
import { MemoryNote } from '../parts/memory.tsx';
import { Gaps, Loaded, More } from '../parts/states.tsx';
import { kindOf, Prose, Ref } from '../parts/text.tsx';
import { api } from '../state/api.ts';
import { type Load, useLoad } from '../state/load.ts';
import { amend, href, route } from '../state/route.ts';

/** An arrow key that is held down should not ask about each line that it passes. */
const DELAY_MS = 150;

export function isAbout({ about }: Recalled, file: string, line: number): boolean {
  return about.some(({ path, span }) =>
    path.endsWith('/')
      ? file.startsWith(path)
      : path === file && (!span || (span.startLine <= line && line <= span.endLine)),
  );
}

/** A `#` in the file's name would be read as the start of the symbol's. */
function targetOf(path: string, { ref, line }: FileSymbol): string {
  return path.includes('#') ? `${path}:${line}` : ref;
}

/** Messages are wrapped for a terminal, which is wider than this column. Lists keep their lines. */
function Quote({ text }: { text: string }): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  const paragraphs = text.split(/\n{2,}/).map((paragraph) => paragraph.replace(/\n(?=[\p{L}`("'])/gu, ' '));
  return (
    <blockquote>
      {paragraphs.slice(0, isWhole ? undefined : 2).map((paragraph, index) => (
        <p key={index}>
          <Prose text={paragraph} />
        </p>
      ))}
      {!isWhole && paragraphs.length > 2 && (
        <button type="button" class="more" onClick={() => setWhole(true)}>
          Read on
        </button>
      )}
    </blockquote>
  );
}

function Timeline({ target }: { target: string }): JSX.Element {
  const load = useLoad((signal) => api('why', { target, limit: 30 }, signal), [target], DELAY_MS);
  return (
    <Loaded load={load}>
      {({ evidence, total, gaps }) => (
        <>
          {evidence.length === 0 && <p class="muted">No commit, discussion or design record explains this yet.</p>}
          <ol class="timeline">
            {evidence
              .toSorted((a, b) => (b.date ?? '').localeCompare(a.date ?? ''))
              .map((one) => (
                <li
                  key={one.ref + one.quote}
                  class={one.mechanical || one.outdated ? 'minor' : one === evidence[0] ? 'best' : ''}
                >
                  <div class="bar">
                    <time>{one.date}</time>
                    <Ref to={one.ref} />
                    {one.outdated ? (
                      <span class="tag">outdated</span>
                    ) : (
                      one === evidence[0] && total > 1 && <span class="tag accent">most telling</span>
                    )}
                  </div>
                  <Quote text={one.quote} />
                  <p class="muted">{one.about.replace(/^\d{4}-\d\d-\d\d /, '')}</p>
                </li>
              ))}
          </ol>
          {total > evidence.length && (
            <p class="muted">
              The {evidence.length} most telling of {total}.
            </p>
          )}
          <Gaps gaps={gaps} />
        </>
      )}
    </Loaded>
  );
}

function Callers({ path, symbol }: { path: string; symbol?: FileSymbol }): JSX.Element {
  const direction = !symbol ? 'importers' : isData(symbol.kind) || isType(symbol.kind) ? 'references' : 'callers';
  const target = symbol ? targetOf(path, symbol) : path;
  const [shown, setShown] = useState(4);
  const load = useLoad((signal) => api('trace', { target, direction, limit: 500 }, signal), [target], DELAY_MS);
  const title = { importers: 'Imported by', references: 'Used by', callers: 'Callers' }[direction];
  return (
    <Panel title={title} aside={<span class="muted">{load.data?.total}</span>}>
      <Loaded load={load}>
        {({ edges, gaps }) => (
          <>
            {edges.length === 0 && <p class="muted">None found in this repository.</p>}
            {edges.slice(0, shown).map(({ from, site, certainty }, index) => (
              <a key={index} class="site" href={href('files', { path: site.path, line: site.line })} title={from}>
                <span class="bar">
                  <b class="grow">
                    {from.startsWith(`${site.path}#`)
                      ? from
                          .slice(site.path.length + 1)
                          .split('.')
                          .at(-1)
                      : site.path}
                  </b>
                  {certainty !== 'exact' && <span class="tag">{certainty}</span>}
                  <span class="muted">
                    {site.path.split('/').at(-1)}:{site.line}
                  </span>
                </span>
                <code>{site.text}</code>
              </a>
            ))}
            <More shown={shown} total={edges.length} onMore={() => setShown(shown + 50)} />
            <Gaps gaps={gaps} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Notes({ about, memories }: { about: string; memories: Load<Recalled[]> }): JSX.Element {
  return (
    <Panel title="Memories" aside={<a href={href('memories', { edit: 'new', about })}>Add</a>}>
      <Loaded load={memories}>
        {(all) =>
          all.length > 0 ? (
            all.map((memory) => <MemoryNote key={memory.id} memory={memory} />)
          ) : (
            <p class="muted">Nothing is remembered about this.</p>
          )
        }
      </Loaded>
    </Panel>
  );
}

interface Props {
  file: FileView;
  memories: Load<Recalled[]>;
}

export function Inspector({ file, line, memories, onClose }: Props & { line: number; onClose(): void }): JSX.Element {
  const scope = route.use().query.why ?? 'line';
  const around = file.symbols.filter(
    ({ kind, startLine, endLine }) => !isTitle(kind) && startLine <= line && line <= endLine,
  );
  const symbol = around.find((one) => one.line === line) ?? around.at(-1);
  const place = `${file.path}:${line}`;
  const scopes = symbol && (
    <Tabs
      label="Explain"
      value={scope}
      options={{ line: 'This line', symbol: `Whole ${symbol.kind}` }}
      onChange={(why) => amend({ why })}
    />
  );
  return (
    <>
      <header class="bar">
        <h1 class="grow">
          {symbol?.name ?? 'Top level'}{' '}
          <small>{[`Line ${line}`, symbol && kindOf(symbol)].filter(Boolean).join(' · ')}</small>
        </h1>
        <button type="button" onClick={onClose}>
          Close
        </button>
      </header>
      <Notes about={symbol ? targetOf(file.path, symbol) : place} memories={memories} />
      <Callers key={symbol?.ref} path={file.path} symbol={symbol} />
      <Panel title="Why" aside={scopes}>
        <Timeline target={symbol && scope === 'symbol' ? targetOf(file.path, symbol) : place} />
      </Panel>
    </>
  );
}

export function Outline({ file: { path, symbols, gaps }, memories }: Props): JSX.Element {
  const [shown, setShown] = useState(300);
  return (
    <>
      <p class="muted">Click a line to see its callers, its memories and why it is so.</p>
      <Notes about={path} memories={memories} />
      {symbols.length > 0 && (
        <Panel title="Outline">
          <div class="list tight">
            {symbols.slice(0, shown).map(({ name, kind, line, depth }, index) => (
              <a key={index} href={href('files', { path, line })}>
                <span class="ref grow" style={{ paddingLeft: `${depth}em` }}>
                  {name}
                </span>
                <span class="muted">{kind}</span>
              </a>
            ))}
          </div>
          <More shown={shown} total={symbols.length} onMore={() => setShown(shown + 1000)} />
        </Panel>
      )}
      <Gaps gaps={gaps} />
    </>
  );
}
