// What is known about a line: why it was written, who calls it, and what is remembered.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { isTitle } from '../../../src/core/definitions.ts';
import type { Recalled } from '../../../src/features/memory/memory.ts';
import type { FileView } from '../../../src/interfaces/http/dashboard/file.ts';
import { Callers, DELAY_MS, targetOf } from '../../parts/callers.tsx';
import { Panel, Tabs } from '../../parts/controls.tsx';
import { MemoryPanel } from '../../parts/memory.tsx';
import { Gaps, Loaded, More } from '../../parts/states.tsx';
import { kindOf, Prose, Ref } from '../../parts/text.tsx';
import { api } from '../../state/api.ts';
import { type Load, useLoad } from '../../state/load.ts';
import { useKeptNumber } from '../../state/place.ts';
import { href, replaceQuery, route } from '../../state/route.ts';

export function isAbout({ about }: Recalled, file: string, line: number): boolean {
  return about.some(({ path, span }) =>
    path.endsWith('/')
      ? file.startsWith(path)
      : path === file && (!span || (span.startLine <= line && line <= span.endLine)),
  );
}

/** Commit messages are wrapped for a terminal, so their lines are joined again, except in lists. */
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
                      one === evidence[0] && total > 1 && <span class="tag accent">most relevant</span>
                    )}
                  </div>
                  <Quote text={one.quote} />
                  <p class="muted">{one.about.replace(/^\d{4}-\d\d-\d\d /, '')}</p>
                </li>
              ))}
          </ol>
          {total > evidence.length && (
            <p class="muted">
              The {evidence.length} most relevant of {total}.
            </p>
          )}
          <Gaps gaps={gaps} />
        </>
      )}
    </Loaded>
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
      onChange={(why) => replaceQuery({ why })}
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
      <MemoryPanel about={symbol ? targetOf(file.path, symbol) : place} memories={memories} />
      <Callers key={symbol?.ref} path={file.path} symbol={symbol} />
      <Panel title="Why" aside={scopes}>
        <Timeline target={symbol && scope === 'symbol' ? targetOf(file.path, symbol) : place} />
      </Panel>
    </>
  );
}

export function Outline({ file: { path, symbols, gaps }, memories }: Props): JSX.Element {
  const [shown, setShown] = useKeptNumber('outline', 300);
  return (
    <>
      <p class="muted">Click a line to see its callers, its memories and its history.</p>
      <MemoryPanel about={path} memories={memories} />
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
