// Asks the user's model for a summary and quoted claims of each synced discussion, the most recently changed first.
// prompt.ts writes the question and drops claims whose quote is not in the source. Each result is stored as it arrives,
// so the next run continues where this one stopped.

import { join } from 'node:path';
import type { Call } from '../../core/call.ts';
import { type Discussion, refOf } from '../../core/discussion.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { someOf } from '../../core/phrases.ts';
import { type ModelSettings, modelSettings } from '../../platform/config/sections/forge.ts';
import { type ChatModel, chatModel, promptTokens } from '../../platform/models/chat.ts';
import type { Prompt } from '../../platform/models/chat-providers.ts';
import { PromptRefused } from '../../platform/models/chat-service.ts';
import type { DiscussionStore } from '../../platform/store/discussions-store.ts';
import { tryLock } from '../../platform/store/lock.ts';
import { dataFolder } from '../../project/data-folder.ts';
import { refuseIfReadOnly } from '../../project/policy/authorise.ts';
import type { Project } from '../../project/project.ts';
import { textHashOf } from '../discussions/save.ts';
import { cutShortGaps, readStore } from '../discussions/store.ts';
import { viewOf } from '../discussions/view.ts';
import { promptFor, readAnswer } from './prompt.ts';

export interface EnrichRequest {
  targets?: string[];
  provider?: ModelSettings['provider'];
  model?: string;
  maxCalls: number;
  maxTokens: number;
  maxOutputTokens: number;
  maxSeconds?: number;
  dryRun?: boolean;
  redo?: boolean;
}

export interface EnrichResult {
  model: string;
  destination: string;
  calls: number;
  /** In a dry run, the most that the calls could take. */
  tokens: number;
  enriched: number;
  claims: number;
  /** Claims whose quote was not verbatim in its source. */
  dropped: number;
  /** The number of discussions still to be enriched. */
  remaining: number;
  failed: boolean;
  /** In a dry run, exactly what would be sent. */
  prompts?: (Prompt & { ref: string })[];
  gaps: Gap[];
}

interface Task {
  discussion: Discussion;
  source: string;
  prompt: Prompt;
}

/** An agent's client gives up on a call that takes much longer. */
const TOOL_SECONDS = 45;
const MAX_FAILURES_IN_A_ROW = 3;

/** The address and key in the settings belong to the configured provider, so they are not used for another. */
function modelFor(
  { settings }: Project,
  { provider, model: name }: EnrichRequest,
  { via }: Call,
): ModelSettings | undefined {
  const usual = settings.model;
  if (!provider && !name) return usual;
  if (via === 'mcp' || via === 'rest')
    throw new LoreError('refused', 'Only the user can choose another model, with `codelore enrich` in a terminal.');
  if (usual && (!provider || provider === usual.provider)) return { ...usual, name: name ?? usual.name };
  if (provider && name) return modelSettings.parse({ provider, name });
  throw new LoreError(
    'invalid-input',
    'Give both --provider and --model, since the settings name no model of that provider.',
  );
}

function tasksOf(project: Project, store: DiscussionStore, request: EnrichRequest): { tasks: Task[]; total: number } {
  const view = viewOf(project, store);
  const named = request.targets?.map((ref) => {
    const parent = store.parentOf(ref);
    if (parent) return parent;
    throw new LoreError('not-found', `${ref} is not among the synced discussions. Name one such as pr:12 or issue:7.`);
  });
  // Discussions that a model has failed on go last, so that they do not block the others.
  const failed = new Set(store.state<string[]>('enrich-failed'));
  const refs = [...new Set(named ?? store.refs())].sort((a, b) => Number(failed.has(a)) - Number(failed.has(b)));
  const tasks: Task[] = [];
  let total = 0;
  for (const ref of refs) {
    const discussion = store.freshness(ref)?.fetchedAt ? view(ref) : undefined;
    const source = discussion && textHashOf(discussion);
    if (!discussion || !source || (!request.redo && store.digest(ref)?.source === source)) continue;
    const prompt = promptFor(discussion, request.maxOutputTokens);
    if (prompt && ++total <= request.maxCalls) tasks.push({ discussion, source, prompt });
  }
  return { tasks, total };
}

/** Returns the reason if the model gave no usable answer. */
async function perform(
  store: DiscussionStore,
  model: ChatModel,
  { discussion, source, prompt }: Task,
  result: EnrichResult,
  signal: AbortSignal,
): Promise<string | undefined> {
  const answer = await model.complete(prompt, signal).catch((error: unknown) => {
    if (error instanceof PromptRefused) return error;
    throw error;
  });
  if (answer instanceof PromptRefused) return answer.message;
  result.tokens += answer.tokens;
  const read = readAnswer(discussion, answer.text);
  if (!read)
    return answer.truncated
      ? 'The answer was cut short. Raise --max-output-tokens.'
      : 'The answer was not the JSON that was asked for. Try another model.';
  store.setDigest(refOf(discussion), { source, model: model.name, summary: read.summary, claims: read.claims });
  result.enriched++;
  result.remaining--;
  result.claims += read.claims.length;
  result.dropped += read.dropped;
  return undefined;
}

async function run(
  project: Project,
  store: DiscussionStore,
  request: EnrichRequest,
  call: Call,
): Promise<EnrichResult> {
  const model = chatModel({ ...project, settings: { ...project.settings, model: modelFor(project, request, call) } });
  const { tasks, total } = tasksOf(project, store, request);
  const { maxTokens, dryRun, maxSeconds = call.via === 'mcp' || call.via === 'rest' ? TOOL_SECONDS : 86_400 } = request;
  const result: EnrichResult = {
    model: model.name,
    destination: model.destination,
    ...{ calls: 0, tokens: 0, enriched: 0, claims: 0, dropped: 0, remaining: total, failed: false },
    ...(dryRun && { prompts: [] }),
    gaps: cutShortGaps(store),
  };
  const timeUp = new AbortController();
  const timer = setTimeout(() => timeUp.abort(), maxSeconds * 1000);
  const signal = AbortSignal.any([call.signal, timeUp.signal]);
  const failures = new Map<string, string>();
  let limit = total > tasks.length && `${request.maxCalls} calls`;
  let inARow = 0;
  try {
    for (const task of tasks) {
      const ref = refOf(task.discussion);
      const most = promptTokens(task.prompt) + task.prompt.maxOutputTokens;
      if (result.tokens + most > maxTokens) limit = `${maxTokens} tokens`;
      if (result.tokens + most > maxTokens || inARow === MAX_FAILURES_IN_A_ROW) break;
      signal.throwIfAborted();
      // It may have been purged since this run began.
      if (!store.freshness(ref)) continue;
      call.progress({ label: `Enriching ${ref}`, done: result.calls++, total: tasks.length });
      result.prompts?.push({ ref, ...task.prompt });
      if (dryRun) result.tokens += most;
      const failure = dryRun ? undefined : await perform(store, model, task, result, signal);
      inARow = failure ? inARow + 1 : 0;
      if (failure) failures.set(ref, failure);
    }
  } catch (error) {
    call.signal.throwIfAborted();
    if (timeUp.signal.aborted) limit = `${maxSeconds} s`;
    else if (!(error instanceof LoreError) || result.enriched === 0) throw error;
    else {
      result.failed = true;
      result.gaps.push({ code: 'model-failed', message: error.message });
    }
  } finally {
    clearTimeout(timer);
  }
  if (failures.size > 0) {
    store.setState('enrich-failed', [
      ...new Set([...(store.state<string[]>('enrich-failed') ?? []), ...failures.keys()]),
    ]);
    result.failed ||= result.enriched === 0 || inARow === MAX_FAILURES_IN_A_ROW;
    const message = `Nothing was stored for ${someOf([...failures.keys()])}. ${[...failures.values()].at(-1)}`;
    result.gaps.push({ code: 'model-failed', message });
  }
  if (limit && !result.failed) {
    const message = `The limit of ${limit} ${dryRun ? 'would leave' : 'left'} some undone. Run it again, or raise the limit.`;
    result.gaps.push({ code: 'enrich-cut-short', message });
  }
  return result;
}

export async function enrichDiscussions(project: Project, request: EnrichRequest, call: Call): Promise<EnrichResult> {
  if (!request.dryRun) refuseIfReadOnly(project, call, 'Enriching');
  const result = await readStore(project, async (store) => {
    const release = request.dryRun ? () => {} : tryLock(join(await dataFolder(project), 'enrich.lock'));
    if (!release) throw new LoreError('conflict', 'Another enrich of this repository is running. Wait for it to end.');
    return run(project, store, request, call).finally(release);
  });
  if (result) return result;
  throw new LoreError('not-found', 'There are no discussions to enrich. Run `codelore sync` first.');
}
