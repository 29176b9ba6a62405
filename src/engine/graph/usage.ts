// The line on callers and tests that ends a symbol in `search` and `read`.

import { isData, isTitle } from '../../core/definitions.ts';
import { count, someOf } from '../../core/phrases.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { accountOf } from './account.ts';
import { type Edge, edgesInto } from './edges.ts';
import { filesUsing, type Graph, hasTrait, memoizePerGraph } from './graph.ts';
import { nameFilter } from './occurrences.ts';
import { refOf, type Sym } from './symbol.ts';

/** If more code than this uses a name, its uses are counted but not resolved, so that a search stays quick. */
const MAX_BYTES = 1_500_000;

const bytesOf = (files: readonly IndexedFile[]): number => files.reduce((sum, { size }) => sum + size, 0);

export const NO_CALLER = 'no caller found';

function places(edges: readonly Edge[]): string {
  const callers = [...new Set(edges.map(({ from }) => refOf(from)))];
  const files = new Set(edges.map(({ file }) => file));
  return callers.length <= 2 ? callers.join(', ') : `${count(edges.length, 'place')} in ${count(files.size, 'file')}`;
}

async function mentioningFiles(graph: Graph, symbol: Sym): Promise<string[]> {
  const { occurrences } = await accountOf(graph, [symbol]);
  return [...new Set(occurrences.filter(({ kind }) => kind === 'mention').map(({ file }) => file.path))];
}

export const usageLine = memoizePerGraph(async (graph, symbol: Sym): Promise<string | undefined> => {
  const { name, kind } = symbol.definition;
  // A partial index must never seem to say that nothing calls it.
  if (!symbol.file.language.linking || isTitle(kind) || kind === 'impl' || graph.snapshot.pending.length > 0)
    return undefined;
  if (hasTrait(graph, symbol, 'test')) return undefined;
  const users = filesUsing(graph, name);
  if (bytesOf(users) > MAX_BYTES)
    return `the name is used in ${count(users.length, 'file')}; \`trace\` tells which mean this one`;

  const edges = edgesInto(graph, symbol).filter((edge) => edge.kind !== 'import');
  const isTest = ({ file, from }: Edge): boolean =>
    file.purpose === 'test' || ('definition' in from && hasTrait(graph, from, 'test'));
  const sure = edges.filter(({ certainty }) => certainty !== 'possible');
  const inCode = sure.filter((edge) => !isTest(edge));
  // An override is seldom called by its own name.
  const dispatched = inCode.length > 0 ? [] : edges.filter((edge) => edge.through && !isTest(edge));
  const guesses = edges.length - sure.length - dispatched.length;
  const calls = inCode.filter((edge) => edge.kind === 'call');
  const tests = [...new Set(sure.filter(isTest).map(({ file }) => file.path))];
  // A template or a string may use what no code does.
  const isUnused = inCode.length + dispatched.length + guesses === 0;
  const namesIn = nameFilter([name]);
  const holders = isUnused ? graph.snapshot.files.filter((file) => namesIn(file).length > 0) : [];
  if (bytesOf(holders) > MAX_BYTES) return 'no linked caller; `trace` also lists templates and strings that name it';
  const mentions = isUnused ? await mentioningFiles(graph, symbol) : [];
  const none =
    mentions.length > 0
      ? `no linked caller, but named in ${someOf(mentions, 1)}`
      : tests.length > 0
        ? 'no caller outside tests'
        : isData(kind)
          ? 'no use found'
          : NO_CALLER;
  return [
    calls.length > 0
      ? `called from ${places(calls)}`
      : inCode.length > 0
        ? `used in ${places(inCode)}`
        : dispatched.length > 0
          ? `reached through its base from ${places(dispatched)}`
          : guesses > 0
            ? 'no sure caller'
            : none,
    ...(guesses > 0 ? [`${guesses} possible`] : []),
    ...(tests.length > 0 ? [`tests: ${someOf(tests, 2)}`] : []),
  ].join(' · ');
});
