// Opens `pr:`, `issue:` and `comment:` references from the local store.
import type { Call } from '../../core/call.ts';
import { type Comment, type Discussion, type Origin, refOf } from '../../core/discussion.ts';
import { LoreError } from '../../core/errors.ts';
import { someOf } from '../../core/phrases.ts';
import type { RecordReference } from '../../core/references.ts';
import type { Item, ReadResult } from '../../engine/reading/item.ts';
import type { DiscussionStore } from '../../platform/store/discussions-store.ts';
import type { Project } from '../../project/project.ts';
import { textHashOf } from './save.ts';
import { cutShortGaps, readStore } from './store.ts';
import { aboutOf, claimsOf, inline, viewOf } from './view.ts';

/** Replies follow the comment that they answer. */
function inThreads(comments: readonly Comment[]): Comment[] {
  const threads = new Map<string, Comment[]>();
  for (const comment of comments) {
    const id = comment.thread ?? comment.id;
    threads.set(id, [...(threads.get(id) ?? []), comment]);
  }
  return [...threads.values()].flat();
}

function commentText({ id, author, createdAt, verdict, thread = id, path, line, code, body }: Comment): string {
  const place = path && `on ${path}${line ? `:${line}` : ''}`;
  const facts = [`comment:${id}`, createdAt.slice(0, 10), author ?? 'a deleted account', verdict];
  const heading = `--- ${[...facts, thread === id ? place : 'in reply'].filter(Boolean).join(' ')}`;
  return [heading, thread === id && code?.replace(/^/gm, '| '), body].filter(Boolean).join('\n');
}

function wholeItem(store: DiscussionStore, discussion: Discussion): Item {
  const { title, body, comments, pull, labels, url } = discussion;
  const ref = refOf(discussion);
  const merged = pull?.mergeCommit ?? pull?.squashCommit;
  const digest = store.digest(ref);
  const summary = digest?.source === textHashOf(discussion) && digest.summary;
  const facts = [
    aboutOf(discussion, {}).replace(/: ".*/, ''),
    merged && `commit:${merged.slice(0, 8)}`,
    pull?.closes?.length && `closes ${someOf(pull.closes.map((number) => `issue:${number}`))}`,
    labels.length > 0 && `labels ${inline(labels.join(', '), 100)}`,
    url,
  ];
  const notes = [
    facts.filter(Boolean).join(' · '),
    ...(pull?.paths?.length ? [`changes ${someOf(pull.paths, 6)}`] : []),
    ...(summary ? [`summary, inferred by a model: ${inline(summary, 400)}`] : []),
    ...claimsOf(store, discussion).map(
      (claim) => `${claim.kind}, inferred by a model from ${claim.ref}: ${inline(claim.statement, 240)}`,
    ),
  ];
  const text = [title, body, ...inThreads(comments).map(commentText)].filter(Boolean).join('\n\n');
  return { ref, kind: 'record', text, notes };
}

function commentItem(discussion: Discussion, comment: Comment): Item {
  const thread = comment.thread && discussion.comments.filter((other) => other.thread === comment.thread);
  const others = (thread || []).filter((other) => other !== comment).map(({ id }) => `comment:${id}`);
  const notes = [`${aboutOf(discussion, { comment })}: ${inline(discussion.title, 80)}`];
  if (others.length > 0) notes.push(`same thread: ${someOf(others, 8)}`);
  const text = [comment.code?.replace(/^/gm, '| '), comment.body].filter(Boolean).join('\n');
  return { ref: `comment:${comment.id}`, kind: 'record', text, notes };
}

function open(project: Project, store: DiscussionStore, { kind, id }: RecordReference): ReadResult | undefined {
  // GitHub numbers issues and pull requests in one sequence, and people write `#12` for both.
  const twins = store.state<Origin>('origin')?.kind === 'github' ? [`pr:${id}`, `issue:${id}`] : [];
  const refs = [`${kind}:${id}`, ...(kind === 'comment' ? [`comment:r${id}`, `comment:v${id}`] : twins)];
  if (refs.some((ref) => store.isPurged(ref))) throw new LoreError('not-found', `${kind}:${id} was purged.`);
  const ref = refs.find((candidate) => store.parentOf(candidate));
  const discussion = ref && viewOf(project, store)(store.parentOf(ref) ?? '');
  if (!discussion) return undefined;
  if (kind !== 'comment') {
    const gaps = store.queued().includes(ref) ? cutShortGaps(store) : [];
    return { items: [wholeItem(store, discussion)], gaps };
  }
  const comment = discussion.comments.find((own) => `comment:${own.id}` === ref);
  if (comment) return { items: [commentItem(discussion, comment)], gaps: [] };
  throw new LoreError('withheld', `${ref} is on a file that is withheld or excluded. Ask the user if you need it.`);
}

export async function readDiscussion(project: Project, record: RecordReference, _call: Call): Promise<ReadResult> {
  const id = record.id.trim().replace(/^[#!]/, '');
  const result = await readStore(project, (store) => open(project, store, { ...record, id }));
  if (result) return result;
  const next = 'Check the number, or fetch what is new with `codelore sync`.';
  throw new LoreError('not-found', `${record.kind}:${id} is not among the synced discussions. ${next}`);
}
