// Search in the synced discussions. Each discussion is one hit, shown by its best passage.

import type { Call } from '../../core/call.ts';
import { type Discussion, type Passage, passagesOf } from '../../core/discussion.ts';
import type { RecordHit, RecordHits, RecordQuery } from '../../core/records.ts';
import { excerptAt } from '../../engine/search/prose.ts';
import { isLiteral, matchLiterally } from '../../engine/search/records.ts';
import type { DiscussionStore } from '../../platform/store/discussions-store.ts';
import { pathFilter } from '../../platform/workspace/path-filter.ts';
import type { Project } from '../../project/project.ts';
import { matchesOf } from './matches.ts';
import { bestQuote, termsOf } from './quote.ts';
import { readStoreOrGap } from './store.ts';
import { aboutOf, belowRoot, inline, isByBot, type View, viewOf } from './view.ts';

type Hits = Omit<RecordHits, 'gaps'>;
type Scope = (ref: string) => boolean;

const LINE_WIDTH = 280;
const BATCH = 2000;

function hitOf(discussion: Discussion, passage: Passage, text: string): RecordHit {
  const title = passage.comment ? `: ${inline(discussion.title, 60)}` : '';
  return { ref: passage.ref, text, about: aboutOf(discussion, passage) + title };
}

function scopeOf(project: Project, store: DiscussionStore, pattern: string | undefined): Scope {
  if (!pattern) return () => true;
  const matches = pathFilter(project.root, pattern);
  const inScope = store.paths().filter(({ key }) => {
    const path = belowRoot(project, key);
    return path !== undefined && matches(path);
  });
  const parents = new Set(inScope.map(({ parent }) => parent));
  return (ref) => parents.has(ref);
}

/** The matching words may be in a title, a log or a code block, and so outside any sentence. */
function bestPart(store: DiscussionStore, { text }: Passage, asked: Set<string>): string {
  const shared = (part: string): number => [...termsOf(part)].filter((term) => asked.has(term)).length;
  const parts = [bestQuote(store, text, asked)?.text ?? '', ...(text.match(/\S.{0,279}(?=\s|$)|\S.{0,279}/gu) ?? [])];
  const scores = parts.map((part) => (part ? shared(part) : -1));
  return parts[scores.indexOf(Math.max(...scores))] ?? '';
}

function ranked(store: DiscussionStore, view: View, inScope: Scope, { query, limit }: RecordQuery): Hits {
  const byParent = new Map<string, string[]>();
  for (const { ref, parent } of matchesOf(store, query))
    if (inScope(parent)) byParent.set(parent, [...(byParent.get(parent) ?? []), ref]);
  const hits: RecordHit[] = [];
  let total = byParent.size;
  for (const [parent, refs] of byParent) {
    if (hits.length >= limit) break;
    const discussion = view(parent);
    const passages = new Map((discussion ? passagesOf(discussion) : []).map((passage) => [passage.ref, passage]));
    const shown = refs.flatMap((ref) => passages.get(ref) ?? []);
    const passage = discussion && (shown.find((own) => !isByBot(discussion, own)) ?? shown[0]);
    if (passage) hits.push(hitOf(discussion, passage, bestPart(store, passage, termsOf(query))));
    else total--;
  }
  return { hits, total };
}

/** Finds every passage that matches, most recently changed discussions first. */
async function literal(refs: string[], view: View, request: RecordQuery, call: Call): Promise<Hits> {
  const hits: RecordHit[] = [];
  let total = 0;
  for (let first = 0; first < refs.length; first += BATCH) {
    const passages = refs
      .slice(first, first + BATCH)
      .flatMap((ref) => view(ref) ?? [])
      .flatMap((discussion) => passagesOf(discussion).map((passage) => ({ discussion, passage })));
    const matches = await matchLiterally(passages, ({ passage }) => passage.text, request, call.signal);
    total += matches.length;
    for (const { record, offset } of matches.slice(0, request.limit - hits.length))
      hits.push(hitOf(record.discussion, record.passage, excerptAt(record.passage.text, offset, LINE_WIDTH)));
  }
  return { hits, total };
}

export async function searchDiscussions(project: Project, request: RecordQuery, call: Call): Promise<RecordHits> {
  const { found = { hits: [], total: 0 }, gaps } = await readStoreOrGap(project, (store) => {
    const [view, inScope] = [viewOf(project, store), scopeOf(project, store, request.path)];
    return isLiteral(request)
      ? literal(store.refs().filter(inScope), view, request, call)
      : ranked(store, view, inScope, request);
  });
  return { ...found, gaps };
}
