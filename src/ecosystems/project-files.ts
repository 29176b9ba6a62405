// A project's files as ecosystems see them: the working tree or a commit, with lookups by name and folder.
import { groupBy } from '../core/group-by.ts';
import { decodeText } from '../core/text.ts';
import { foldersAbove, joinPath } from '../languages/paths.ts';
import { fileName, folderOf } from '../platform/workspace/paths.ts';
import type { Tree, TreeFile } from '../platform/workspace/tree.ts';

type Parser<Value> = (text: string) => Value | Promise<Value>;

const MAX_BYTES = 1_000_000;

/** The last result of each parser for each path, so that a file is parsed once for as long as it stays the same. */
const parsed = new WeakMap<Parser<unknown>, Map<string, { stamp: string; value: unknown }>>();

/** Paths are relative to the root and use `/`. The root is the empty string. */
export class ProjectFiles {
  readonly paths: readonly string[];
  readonly #tree: Pick<Tree, 'files' | 'read'>;
  readonly #byPath: ReadonlyMap<string, TreeFile>;
  /** Results cached for this object only. They also cover files whose stamp is too recent to be trusted. */
  readonly #results = new Map<Parser<unknown>, Map<string, unknown>>();
  #byName: Map<string, string[]> | undefined;
  #byFolder: Map<string, string[]> | undefined;

  constructor(tree: Pick<Tree, 'files' | 'read'>) {
    this.#tree = tree;
    this.#byPath = new Map(tree.files.map((file) => [file.path, file]));
    this.paths = [...this.#byPath.keys()];
  }

  has(...parts: string[]): boolean {
    return this.#byPath.has(joinPath(...parts));
  }

  /** The paths of the files whose name matches, in any folder, the shallowest first. */
  named(pattern: RegExp): string[] {
    this.#byName ??= groupBy(this.paths, fileName);
    const found = [...this.#byName].flatMap(([name, paths]) => (pattern.test(name) ? paths : []));
    return found.sort((a, b) => depthOf(a) - depthOf(b) || (a < b ? -1 : 1));
  }

  /** The paths of the files directly in the folder whose name matches. */
  inFolder(folder: string, pattern: RegExp): string[] {
    this.#byFolder ??= groupBy(this.paths, folderOf);
    return (this.#byFolder.get(folder) ?? []).filter((path) => pattern.test(fileName(path)));
  }

  /** The paths of the files whose name matches, in the folders that hold `path`, the nearest first. */
  above(path: string, pattern: RegExp): string[] {
    return foldersAbove(path).flatMap((folder) => this.inFolder(folder, pattern));
  }

  /** The nearest folder above `path` that has a file whose name matches. */
  folderWith(path: string, pattern: RegExp): string | undefined {
    return foldersAbove(path).find((folder) => this.inFolder(folder, pattern).length > 0);
  }

  /** Returns an empty string for a file that is missing, unreadable or larger than 1 MB. Secrets are not masked. */
  async text(path: string): Promise<string> {
    return (await this.#texts([path]))[0] ?? '';
  }

  /** In the order of `paths`. A file that cannot be read or parsed gives its error. */
  async parseEach<Value>(paths: readonly string[], parser: Parser<Value>): Promise<(Value | Error)[]> {
    const results = this.#results.get(parser) ?? new Map<string, unknown>();
    const earlier = parsed.get(parser) ?? new Map<string, { stamp: string; value: unknown }>();
    this.#results.set(parser, results);
    parsed.set(parser, earlier);
    const stampOf = (path: string): string => this.#byPath.get(path)?.stamp ?? '';
    for (const path of paths)
      if (stampOf(path) && earlier.get(path)?.stamp === stampOf(path)) results.set(path, earlier.get(path)?.value);
    const unread = paths.filter((path) => !results.has(path));
    const texts = await this.#texts(unread);
    for (const [index, path] of unread.entries()) {
      try {
        const text = texts[index];
        if (text === undefined) throw new Error('it is unreadable or larger than 1 MB');
        const value = await parser(text);
        results.set(path, value);
        earlier.set(path, { stamp: stampOf(path), value });
      } catch (error) {
        results.set(path, error instanceof Error ? error : new Error(String(error)));
      }
    }
    return paths.map((path) => results.get(path) as Value | Error);
  }

  /** By path. Files that cannot be read or parsed are left out. */
  async parseAll<Value>(paths: readonly string[], parser: Parser<Value>): Promise<Map<string, Value>> {
    const values = await this.parseEach(paths, parser);
    return new Map(
      paths.flatMap((path, index) => (values[index] instanceof Error ? [] : [[path, values[index] as Value]])),
    );
  }

  async parse<Value>(path: string, parser: Parser<Value>): Promise<Value | undefined> {
    return (await this.parseAll([path], parser)).get(path);
  }

  /** Reads all files at once, since each read from a commit starts git. */
  async #texts(paths: readonly string[]): Promise<(string | undefined)[]> {
    const files = paths.flatMap((path) => this.#byPath.get(path) ?? []).filter(({ size }) => size <= MAX_BYTES);
    const contents = files.length > 0 ? await this.#tree.read(files) : [];
    const byPath = new Map(files.map(({ path }, index) => [path, contents[index]]));
    return paths.map((path) => byPath.get(path)).map((bytes) => bytes && decodeText(bytes));
  }
}

export const depthOf = (path: string): number => path.split('/').length - 1;

/** Makes the path relative to a folder that contains it. */
export const pathFrom = (folder: string, path: string): string => path.slice(folder ? folder.length + 1 : 0);
