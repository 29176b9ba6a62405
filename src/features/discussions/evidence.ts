// What the synced discussions say about some commits, some lines or a question. It never calls the forge.
import type { Call } from '../../core/call.ts';
import { type Comment, type Discussion, type Origin, type Passage, passagesOf, refOf } from '../../core/discussion.ts';
import type { Gap } from '../../core/gaps.ts';
import type { DiscussionStore } from '../../platform/store/discussions-store.ts';
import type { Project } from '../../project/project.ts';
import { issuesClosedBy, type LinkedCommit, pullRequestOf } from './links.ts';
import { matchesOf } from './matches.ts';
import { bestQuote, shorten, termsOf } from './quote.ts';
import { readStoreOrGap } from './store.ts';
import { aboutOf, claimsOf, dateOf, isByBot, type View, viewOf } from './view.ts';

export interface EvidenceRequest {
  /** The commits with their full hashes, most important first. */
  commits: readonly LinkedCommit[];
  /** Relative to the root. */
  path?: string;
  /** The text of the lines in question. */
  lines?: readonly string[];
  question?: string;
  /** Limits the evidence to what was written by then. A date alone means the end of that day. */
  asOf?: string | Date;
}

export interface DiscussionEvidence {
  ref: string;
  quote: string;
  date: string;
  /** Date, author and state, for the line above the quote. */
  about: string;
  /** The commit from the request through which this was found. */
  commit?: string;
  /** From 0 to 1. */
  score: number;
}

/** A passage that may be evidence. One that is `linked` to the code counts even if it gives no reason. */
interface CandidatePassage {
  discussion: Discussion;
  passage: Passage;
  weight: number;
  linked: boolean;
  commit?: string;
}

const MAX_EVIDENCE = 8;
const MAX_CANDIDATES = 60;
/** A shorter line, such as `return null;`, may be anywhere. */
const DISTINCTIVE_LINE = 20;

const collapseSpace = (line: string): string => line.replace(/\s+/g, '');

/** Scores 1 for a comment on one of these lines, less for one just below them, and 0 for any other. */
function nearness({ code }: Comment, lines: ReadonlySet<string>, shortest: number): number {
  const isAsked = (line: string): boolean => line.length >= shortest && lines.has(line);
  const commented = code?.split('\n').map(collapseSpace) ?? [];
  return isAsked(commented.at(-1) ?? '') ? 1 : commented.some(isAsked) ? 0.8 : 0;
}

async function linkedPassages(
  project: Project,
  store: DiscussionStore,
  view: View,
  request: EvidenceRequest,
  call: Call,
): Promise<CandidatePassage[]> {
  const path = request.path && (project.repository?.prefix ?? '') + request.path;
  const lines = new Set(request.lines?.map(collapseSpace));
  const origin = store.state<Origin>('origin');
  const leads: CandidatePassage[] = [];
  const follow = (discussion: Discussion, weight: number, commit: string): void => {
    for (const passage of passagesOf(discussion)) {
      const { comment } = passage;
      const near = comment ? nearness(comment, lines, comment.path === path ? 6 : DISTINCTIVE_LINE) : 0;
      const onFile = comment?.path === path && (lines.size === 0 || !comment?.code);
      const share = !comment ? 0.9 : near || (!comment.path ? 0.5 : onFile ? 0.6 : 0);
      if (share > 0) leads.push({ discussion, passage, weight: weight * share, linked: !comment || near > 0, commit });
    }
  };
  for (const [index, commit] of request.commits.entries()) {
    const weight = 1 / (1 + index / 4);
    const pull = await pullRequestOf(project.root, store, view, commit, call.signal);
    if (pull) follow(pull, weight, commit.hash);
    const closed = issuesClosedBy(`${commit.message}\n${pull?.title ?? ''}\n${pull?.body ?? ''}`, origin);
    for (const number of new Set([...(pull?.pull?.closes ?? []), ...closed])) {
      const issue = view(`issue:${number}`);
      if (issue) follow(issue, weight * 0.8, commit.hash);
    }
  }
  // Reviews of the same lines in other pull requests, such as one that tried to change them and was turned down.
  for (const discussion of path ? store.linked('thread', path).flatMap((ref) => view(ref) ?? []) : []) {
    for (const passage of passagesOf(discussion)) {
      const { comment } = passage;
      const near = comment && comment.path === path ? nearness(comment, lines, DISTINCTIVE_LINE) : 0;
      if (near > 0) leads.push({ discussion, passage, weight: near * 0.6, linked: false });
    }
  }
  return leads;
}

function matchingPassages(store: DiscussionStore, view: View, question: string): CandidatePassage[] {
  const matches = matchesOf(store, question).slice(0, 3 * MAX_EVIDENCE);
  return matches.flatMap(({ ref, parent, coverage }, index) => {
    const discussion = view(parent);
    const passage = discussion && passagesOf(discussion).find((own) => own.ref === ref);
    return passage ? { discussion, passage, weight: coverage / (1 + index / 10), linked: true } : [];
  });
}

function evidenceOf(
  store: DiscussionStore,
  lead: CandidatePassage,
  asked: Set<string>,
): DiscussionEvidence | undefined {
  const { discussion, passage, weight, linked, commit } = lead;
  const overlap = (text: string): number => [...termsOf(text)].filter((term) => asked.has(term)).length;
  const [claim] = claimsOf(store, discussion)
    .filter(({ ref }) => ref === passage.ref)
    .sort((a, b) => overlap(b.quote) - overlap(a.quote));
  const found = isByBot(discussion, passage)
    ? undefined
    : bestQuote(store, (passage.comment ?? discussion).body, asked);
  const useClaim = claim && overlap(claim.quote) >= overlap(found?.text ?? '');
  const title = passage.comment ? undefined : { text: discussion.title, reason: 0 };
  const quote = useClaim ? { text: claim.quote, reason: 1 } : (found ?? title);
  if (!quote?.text || (!linked && quote.reason === 0 && overlap(quote.text) === 0)) return undefined;
  const steering = asked.size > 0 ? 0.5 + (0.5 * overlap(quote.text)) / asked.size : 1;
  return {
    ref: passage.ref,
    quote: shorten(quote.text),
    date: dateOf(discussion, passage),
    about: aboutOf(discussion, passage) + (useClaim ? `; a model marked it: ${claim.kind}` : ''),
    ...(commit && { commit }),
    score: weight * (0.7 + 0.3 * quote.reason) * steering,
  };
}

function endOf(asOf: string | Date | undefined): number {
  if (asOf === undefined) return Number.POSITIVE_INFINITY;
  return new Date(typeof asOf === 'string' && /^\d{4}-\d\d-\d\d$/.test(asOf) ? `${asOf}T23:59:59Z` : asOf).getTime();
}

export async function discussionEvidence(
  project: Project,
  request: EvidenceRequest,
  call: Call,
): Promise<{ evidence: DiscussionEvidence[]; gaps: Gap[] }> {
  const { found = [], gaps } = await readStoreOrGap(project, async (store) => {
    const view = viewOf(project, store);
    const { question = '', path, asOf } = request;
    const leads = await linkedPassages(project, store, view, request, call);
    if (question && !path) leads.push(...matchingPassages(store, view, question));
    const asked = termsOf(question);
    const all = leads
      .filter(({ discussion, passage }) => Date.parse((passage.comment ?? discussion).createdAt) <= endOf(asOf))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, MAX_CANDIDATES)
      .flatMap((lead) => {
        const evidence = evidenceOf(store, lead, asked);
        return evidence ? { evidence, group: `${refOf(lead.discussion)} ${lead.linked}` } : [];
      })
      .sort((a, b) => b.evidence.score - a.evidence.score)
      .filter(({ evidence }, index, sorted) => sorted.findIndex((one) => one.evidence.ref === evidence.ref) === index);
    // One long thread must not crowd out the other discussions.
    const mostOf = (group: string): number => (group.endsWith('true') ? 4 : 2);
    return all
      .filter(({ group }, index) => all.slice(0, index).filter((one) => one.group === group).length < mostOf(group))
      .slice(0, MAX_EVIDENCE)
      .map(({ evidence }) => evidence);
  });
  return { evidence: found, gaps };
}
