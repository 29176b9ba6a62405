// The project's graph, extended by the installed libraries that a question leads into.
// Their files are parsed and never run, and none of their text reaches an answer.
import { isAbsolute, resolve } from 'node:path';
import { readText, surroundingsOf } from '../../../ecosystems/disk.ts';
import { ECOSYSTEMS } from '../../../ecosystems/registry.ts';
import { createEvaluator } from '../../../engine/graph/evaluate.ts';
import { type Graph, linkingOf } from '../../../engine/graph/graph.ts';
import { namespacesOf } from '../../../engine/graph/namespaces.ts';
import type { Links } from '../../../engine/indexer/links.ts';
import { type IndexedFile, Snapshot } from '../../../engine/indexer/snapshot.ts';
import type { Module } from '../../../languages/language.ts';
import type { Project } from '../../../project/project.ts';
import { indexed } from '../checks/comparison.ts';

/** Library code beyond these limits is treated as not installed. */
const MAX_BYTES = 6_000_000;
const MAX_ROUNDS = 30;

/** An installed library's file has an absolute path. A vendored file is not the project's to change either. */
export const isInLibrary = ({ path, purpose }: IndexedFile): boolean => isAbsolute(path) || purpose === 'vendored';

export class LibraryGraph {
  readonly #project: Project;
  readonly #base: Graph;
  readonly #links: ReadonlyMap<IndexedFile, Links>;
  readonly #files = new Map<string, IndexedFile>();
  /** Maps each library file to the project file whose import led to it. */
  readonly #users = new Map<IndexedFile, IndexedFile>();
  readonly #modules = new Map<string, Module | undefined>();
  readonly #wanted = new Map<string, { specifier: string; from: IndexedFile }>();
  #bytes = 0;

  /** `links` replaces the stored links of some project files. */
  constructor(project: Project, base: Graph, links: ReadonlyMap<IndexedFile, Links>) {
    this.#project = project;
    this.#base = base;
    this.#links = links;
  }

  /** Returns the graph with the libraries that have been read so far. */
  current(): Graph {
    const [base, libraries] = [this.#base, [...this.#files.values()]];
    const files = [...base.snapshot.files, ...libraries];
    const graph: Graph = {
      ...base,
      snapshot: new Snapshot({ files, skipped: [], read: (some) => base.snapshot.bytes(some) }, files, [], []),
      files: [...base.files, ...libraries],
      links: (file) => this.#links.get(file) ?? base.links(file),
      resolve: (specifier, from) => {
        const own = this.#users.has(from) ? undefined : base.resolve(specifier, from);
        const key = `${specifier} ${from.path}`;
        if (!own && !this.#modules.has(key)) this.#wanted.set(key, { specifier, from });
        return own ?? this.#modules.get(key);
      },
      evaluate: (file, expressionId) => evaluate(file, expressionId),
    };
    const evaluate = createEvaluator(graph);
    return graph;
  }

  /** Evaluation is synchronous and cannot load a file, so the question is repeated until it meets no unread import. */
  async ask<Answer>(question: (graph: Graph) => Answer, isFinal: (answer: Answer) => boolean): Promise<Answer> {
    for (let round = 1; ; round++) {
      this.#wanted.clear();
      const answer = question(this.current());
      if (isFinal(answer) || this.#wanted.size === 0 || round === MAX_ROUNDS) return answer;
      for (const [key, { specifier, from }] of this.#wanted) this.#modules.set(key, await this.#read(specifier, from));
    }
  }

  async #read(specifier: string, from: IndexedFile): Promise<Module | undefined> {
    const [{ root, repository }, { family, visibility }] = [this.#project, linkingOf(from)];
    const user = this.#users.get(from) ?? from;
    const around = surroundingsOf(repository?.top ?? root, resolve(root, user.path));
    const rules = ECOSYSTEMS.find(({ imports }) => imports?.family === family && imports.installed)?.imports;
    const module = rules?.installed?.(specifier, around, resolve(root, from.path));
    const files: IndexedFile[] = [];
    for (const written of module?.files ?? []) {
      const file = await this.#fileAt(written.replaceAll('\\', '/'));
      if (!file) return undefined;
      this.#users.set(file, user);
      files.push(file);
    }
    const namespace = visibility === 'namespace' && files[0] ? namespacesOf(files[0])[0] : undefined;
    return module && { ...module, namespace, files: files.map(({ path }) => path) };
  }

  async #fileAt(path: string): Promise<IndexedFile | undefined> {
    const text = this.#files.has(path) || this.#bytes > MAX_BYTES ? undefined : readText(path);
    if (text !== undefined) {
      this.#bytes += text.length;
      const file = await indexed(this.#project, path, Buffer.from(text));
      if (file.facts.summary.namespaces) this.#files.set(path, file);
    }
    return this.#files.get(path);
  }
}
