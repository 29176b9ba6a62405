// The checks of `doctor`, apart from those of the clients.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../core/call.ts';
import { count } from '../../core/phrases.ts';
import { modelOf } from '../../engine/indexer/model.ts';
import { buildIndex, statusOf } from '../../engine/indexer/status.ts';
import { forgeRemote } from '../../platform/forge/remote.ts';
import { howToSignIn, tokenSourceFor } from '../../platform/forge/sign-in.ts';
import { tryGit } from '../../platform/git/git.ts';
import { readProjectSettings } from '../../platform/workspace/access.ts';
import type { Project } from '../../project/project.ts';
import { serverLogFiles } from '../../project/server-log.ts';
import { CONTEXT_FILE, readContext } from '../brief/context.ts';
import { tokens } from '../brief/sections/tokens.ts';
import { surveyOf } from '../brief/survey.ts';
import { loadMemories } from '../memory/store.ts';
import { allUnattached } from '../share/attach.ts';

export interface Finding {
  /** `warning` means that codelore works, but with reduced results. */
  state: 'ok' | 'warning' | 'failed';
  message: string;
  repair?: () => Promise<unknown>;
}

/** An error that a check throws is reported as a failed finding. */
export type Check = (project: Project, call: Call) => Promise<Finding>;

export const ok = (message: string): Finding => ({ state: 'ok', message });
export const warning = (message: string, repair?: Finding['repair']): Finding => ({
  state: 'warning',
  message,
  repair,
});

const git: Check = async ({ root, repository }) => {
  const version = (await tryGit(root, ['--version'])).stdout.toString().trim();
  const { stdout, stderr } = await tryGit(root, ['rev-parse', '--is-shallow-repository']);
  if (stderr.includes('dubious ownership'))
    return warning('Another user owns this repository, so git refuses it. See safe.directory in `git help config`.');
  if (!repository) return warning('This folder is not in git, so it has no history. `git init` starts one.');
  const isShallow = stdout.toString().trim() === 'true';
  return isShallow ? warning('The clone is shallow. `git fetch --unshallow` gives `why` the rest.') : ok(version);
};

const model: Check = async (project, call) => {
  const { provider, folder } = project.settings.embeddings;
  const embedder = modelOf(project);
  if (provider === 'none') return ok('Turned off in the settings; search ranks by words.');
  const unavailable = embedder.unavailableReason();
  const canDownload = provider === 'local' && !folder && !project.offline;
  const repair = canDownload ? () => embedder.fetch(call) : undefined;
  if (unavailable) return warning(`Search ranks by words alone: ${unavailable}.`, repair);
  return embedder.embed(['codelore'], 'query', call.signal).then(
    () => ok(`${embedder.name} answers.`),
    (error: Error) => ({ state: 'failed', message: error.message, repair }),
  );
};

const index: Check = async (project, call) => {
  const { files, pending, symbols, vectors, model } = await statusOf(project);
  const repair = (): Promise<unknown> => buildIndex(project, { vectors: model.ready }, call);
  if (pending > 0) return warning(`${count(pending, 'file')} not indexed yet, which the next query waits for.`, repair);
  if (model.ready && vectors.done < vectors.total)
    return warning(`${count(vectors.total - vectors.done, 'passage')} without a vector.`, repair);
  return ok(`${count(files, 'file')}, ${count(symbols, 'symbol')}.`);
};

const memory: Check = async (project) => {
  const { memories, gaps } = await loadMemories(project);
  const gap = gaps.find(({ code }) => code === 'bad-memory');
  return gap ? warning(gap.message) : ok(`${count(memories.length, 'memory', 'memories')}.`);
};

const data: Check = async (project) => {
  const lines = (await allUnattached(project)).map(
    ({ id, checkout, holds }) => `  ${checkout} (${holds.join(', ')}): codelore attach ${id}`,
  );
  if (lines.length === 0) return ok('All stored data belongs to a checkout.');
  return warning(
    ['Data whose checkout has gone. Run its command in the checkout that should have it.', ...lines].join('\n'),
  );
};

const context: Check = async ({ root }) => {
  const found = readContext(root);
  if (found) return ok(`${found.path} joins the server's instructions.`);
  const { contextFile = CONTEXT_FILE } = readProjectSettings(root);
  if (!existsSync(join(root, contextFile))) return ok(`There is no ${contextFile}; \`codelore init\` starts one.`);
  return ok(`${contextFile} has no text outside comments yet, so it adds nothing to the server's instructions.`);
};

const log: Check = async ({ root }) => {
  const [[own], [rootless]] = [serverLogFiles(root), serverLogFiles(undefined)];
  const others = existsSync(rootless) ? ` Those of servers that found no project are in ${rootless}.` : '';
  return ok(
    `The calls and errors of this project's servers ${existsSync(own) ? 'are in' : 'will go to'} ${own}.${others}`,
  );
};

const forge: Check = async ({ root, settings }) => {
  const remote = await forgeRemote(root, settings.forges);
  if (!remote) return ok('No GitHub or GitLab remote, so no token is needed.');
  const source = await tokenSourceFor(remote);
  if (source) return ok(`A token for ${remote.host} from ${source}; it was not tried.`);
  return warning(
    `No token for ${remote.host}, so \`sync\` is slow and sees only what is public. ${howToSignIn(remote)}`,
  );
};

const cost: Check = async (project, call) => {
  const { total, grade } = await tokens.gather(surveyOf(project, call), true);
  const message = `About ${count(total, 'token')} at the start of a conversation, grade ${grade}.`;
  return grade <= 'B' ? ok(message) : warning(`${message} \`codelore tokens\` shows where they go.`);
};

/** The model comes before the index, whose repair needs it. */
export const CHECKS: Record<string, Check> = { git, model, index, memory, data, context, forge, tokens: cost, log };
