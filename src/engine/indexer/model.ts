// The embedding model that the user's settings name, and its one download.

import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type Call, type Job, type Progress, waitFor } from '../../core/call.ts';
import { LoreError, messageOf } from '../../core/errors.ts';
import { byteSize } from '../../core/phrases.ts';
import { ownFolders } from '../../platform/config/folders.ts';
import { isRemote } from '../../platform/config/sections/embeddings.ts';
import type { Embedder, Passage, Purpose } from '../../platform/models/embedder.ts';
import { downloadModel, hasModel, LOCAL_MODEL, modelFolder } from '../../platform/models/local-files.ts';
import { startWorker, type TaskWorker } from '../../platform/process/pool.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import type { EmbedTask } from './embed-worker.ts';

/** After a failed download, queries leave the network alone for this long. `index` always tries. */
const RETRY_AFTER_MS = 3_600_000;

class Model {
  readonly name: string;
  /** Differs between models whose vectors cannot be mixed. */
  readonly id: string;
  /** Set if the model runs on this machine. */
  readonly folder: string | undefined;
  download: Job | undefined;
  readonly #project: Project;
  readonly #failureMark = join(ownFolders().cache, 'models', 'download-failed');
  #remote: Promise<Embedder> | undefined;
  #worker: TaskWorker<EmbedTask, Float32Array[]> | undefined;

  constructor(project: Project) {
    const { provider, model, url, folder } = project.settings.embeddings;
    this.#project = project;
    this.name = provider === 'local' ? LOCAL_MODEL.name : `${provider} ${model ?? ''}`.trim();
    this.id = createHash('sha256').update(`${this.name} ${url} ${folder}`).digest('hex').slice(0, 12);
    const local = folder ? resolve(ownFolders().config, folder) : modelFolder(join(ownFolders().cache, 'models'));
    this.folder = provider === 'local' ? local : undefined;
    project.onClose(async () => {
      await Promise.all([this.download?.finished, this.#worker?.end(project.signal.reason)]);
    });
  }

  /** Why the model cannot be used now, or nothing if it can. */
  unavailableReason(): string | undefined {
    const { settings, offline } = this.#project;
    const { provider, folder } = settings.embeddings;
    if (provider === 'none') return 'embeddings are turned off in the settings';
    if (isRemote(provider)) return offline ? `${provider} is not called while offline` : undefined;
    if (this.#worker || (this.folder && hasModel(this.folder))) return undefined;
    if (folder) return `${this.folder} does not hold ${this.name}`;
    if (offline) return 'the embedding model is not downloaded while offline';
    return this.download
      ? 'the embedding model is downloading'
      : 'the embedding model is missing; `codelore index` downloads it';
  }

  /** As `unavailableReason`, after starting the download if one is due. Does not wait for it. */
  request(): string | undefined {
    if (!this.unavailableReason()) return undefined;
    const failedAt = statSync(this.#failureMark, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - failedAt > RETRY_AFTER_MS) this.#startDownload();
    return this.unavailableReason();
  }

  /** Call it only if there is no `unavailableReason`. Fails with `model-failed`. */
  async embed(texts: readonly string[], purpose: Purpose, signal: AbortSignal): Promise<Float32Array[]> {
    if (this.folder) return this.#runLocally({ folder: this.folder, texts, purpose });
    this.#project.signal.throwIfAborted();
    this.#remote ??= this.#connect();
    return (await this.#remote).embed(texts, purpose, signal);
  }

  /** As `embed`, for the local model alone. */
  async embedStatic(passages: readonly Passage[]): Promise<Float32Array[]> {
    return this.#runLocally({ folder: this.folder ?? '', passages });
  }

  /** Waits for the download. Gives the reason if it fails. */
  async fetch(call: Call): Promise<string | undefined> {
    const download = this.#startDownload();
    if (download) await waitFor(download, call);
    return download?.failure;
  }

  /** Rethrows. A damaged download is fetched again; a folder of the user's is left alone. */
  failedToLoad(error: unknown): never {
    void this.#worker?.end(error);
    this.#worker = undefined;
    const isDamaged = error instanceof LoreError && error.code === 'model-failed';
    if (isDamaged && this.folder && !this.#project.settings.embeddings.folder) {
      rmSync(this.folder, { recursive: true, force: true });
    }
    throw error;
  }

  /** In a thread of its own, a query is embedded while this one lists the files and scores the words. */
  #runLocally(task: EmbedTask): Promise<Float32Array[]> {
    this.#project.signal.throwIfAborted();
    this.#worker ??= startWorker<EmbedTask, Float32Array[]>('embed-worker', true);
    return this.#worker.run(task).catch((error: unknown) => this.failedToLoad(error));
  }

  async #connect(): Promise<Embedder> {
    const { embeddings } = this.#project.settings;
    const { PROVIDERS } = await import('../../platform/models/providers.ts');
    const variable = isRemote(embeddings.provider) && PROVIDERS[embeddings.provider].key?.variable;
    const key = variable && {
      [variable]: await (await import('../../platform/secrets/credential-store.ts')).secretNamed(variable),
    };
    return (await import('../../platform/models/remote.ts')).remoteEmbedder(embeddings, { ...process.env, ...key });
  }

  #startDownload(): (Job & { failure?: string }) | undefined {
    const { settings, offline, signal, announce } = this.#project;
    if (this.download || !this.folder || settings.embeddings.folder || offline || !this.unavailableReason())
      return this.download;
    announce(
      `Downloading the embedding model ${this.name} (${byteSize(LOCAL_MODEL.bytes)}), once. --offline turns this off.`,
    );
    const progress: Progress = { label: 'Downloading the model', done: 0, total: LOCAL_MODEL.bytes };
    const onProgress = (done: number): void => {
      progress.done = done;
    };
    const fail = (error: unknown): void => {
      if (signal.aborted) return;
      job.failure = messageOf(error);
      announce(job.failure);
      mkdirSync(dirname(this.#failureMark), { recursive: true });
      writeFileSync(this.#failureMark, job.failure);
    };
    const end = (): void => {
      this.download = undefined;
    };
    const finished = downloadModel(this.folder, { signal, onProgress }).catch(fail).then(end, end);
    const job: Job & { failure?: string } = { finished, progress };
    this.download = job;
    return job;
  }
}

export const modelOf = memoizeWeak((project: Project) => new Model(project));
