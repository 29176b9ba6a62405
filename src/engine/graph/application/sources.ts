// Shows the project to the frameworks: its files as `Code`, with names bound by the linker.
import type { Sources } from '../../../ecosystems/frameworks/framework.ts';
import {
  type Code,
  type CodeOf,
  DEFAULT_EXPORT,
  descendantsOf,
  findAll,
  nameOf,
  rootOf,
} from '../../../languages/code.ts';
import { memoizeWeak } from '../../../project/project.ts';
import type { Site } from '../../indexer/links.ts';
import type { IndexedFile } from '../../indexer/snapshot.ts';
import { identifierTerm, positionOf } from '../../indexer/terms.ts';
import { edgesInto } from '../edges.ts';
import { type Graph, symbolsNamed } from '../graph.ts';
import { importerEdges } from '../imports.ts';
import { resolveSite } from '../sites.ts';
import { type Sym, symbolsIn } from '../symbol.ts';
import { codeOf } from './code.ts';

const isServed = ({ purpose }: IndexedFile): boolean => purpose !== 'test' && purpose !== 'vendored';

const textOf = (graph: Graph, file: IndexedFile): Promise<string | undefined> => textsOf(graph)(file);

const textsOf = memoizeWeak(({ snapshot }: Graph) =>
  memoizeWeak(async (file: IndexedFile) => (await snapshot.sources([file])).get(file)?.text),
);

/** Those of the files that hold one of the identifiers and match the pattern. The index spares reading the others. */
export async function filesMatching(
  graph: Graph,
  files: readonly IndexedFile[],
  identifiers: readonly string[],
  pattern: RegExp,
  limit = Number.POSITIVE_INFINITY,
): Promise<IndexedFile[]> {
  const terms = identifiers.map(identifierTerm);
  const found: IndexedFile[] = [];
  for (const file of files) {
    if (found.length >= limit) break;
    const holds = terms.some((term) => positionOf(file.facts.terms, term) > 0);
    if (holds && pattern.test((await textOf(graph, file)) ?? '')) found.push(file);
  }
  return found;
}

export const servedFiles = memoizeWeak(({ snapshot }: Graph) => snapshot.files.filter(isServed));

const byLine = memoizeWeak((file: Code): Map<number, Code[]> => {
  const lines = new Map<number, Code[]>();
  for (const code of descendantsOf(file)) if (!lines.get(code.line)?.push(code)) lines.set(code.line, [code]);
  return lines;
});

async function codeAt(graph: Graph, file: IndexedFile, line: number): Promise<Code[]> {
  const code = await codeOf(graph.snapshot, file);
  return (code && byLine(code).get(line)) ?? [];
}

async function definitionCode(graph: Graph, { file, definition }: Sym): Promise<Code | undefined> {
  const found = (await codeAt(graph, file, definition.line)).findLast(
    (code) => /^(?:function|class|assign|pair)$/.test(code.kind) && nameOf(code) === definition.name,
  );
  return found?.kind === 'pair' ? found.value : found;
}

function symbolOf(graph: Graph, code: Code): Sym | undefined {
  const file = graph.snapshot.file(code.path);
  return (
    file && symbolsIn(file).find(({ definition }) => definition.line === code.line && definition.name === nameOf(code))
  );
}

/** The imports of a file's main value, or the names that they bind. It has no symbol of its own to look for. */
async function usesOfDefault(graph: Graph, sources: Sources, path: string): Promise<Code[]> {
  const exporter = graph.snapshot.file(path);
  const uses: Code[] = [];
  for (const { file } of exporter ? importerEdges(graph, exporter) : []) {
    const code = isServed(file) && (await codeOf(graph.snapshot, file));
    for (const module of code ? findAll(code, 'module') : []) {
      const { parent } = module;
      if (sources.modulePath(module.specifier, file.path) !== path) continue;
      const value = parent?.kind === 'member' && parent.name === DEFAULT_EXPORT ? parent : module;
      const holder = value.parent?.kind === 'assign' ? value.parent : undefined;
      const isUse = (use: CodeOf<'name'>): boolean => use.name === nameOf(holder) && use.parent !== holder;
      uses.push(...(holder ? findAll(rootOf(module), 'name').filter(isUse) : [value]));
    }
  }
  return uses;
}

export const sourcesOf = memoizeWeak((graph: Graph): Sources => {
  const { snapshot } = graph;
  const served = servedFiles(graph);
  const sources: Sources = {
    paths: served.map(({ path }) => path),
    async filesWith(identifiers, pattern, include) {
      const readable = snapshot.files.filter(
        (file) => file.language.codeRules && (isServed(file) || (include?.tests && file.purpose === 'test')),
      );
      const found: Code[] = [];
      for (const file of await filesMatching(graph, readable, identifiers, pattern))
        found.push(...[(await codeOf(snapshot, file)) ?? []].flat());
      return found;
    },
    async file(path) {
      const file = snapshot.file(path);
      return file && codeOf(snapshot, file);
    },
    async text(path) {
      const file = snapshot.file(path);
      return file && textOf(graph, file);
    },
    definitionOf: memoizeWeak(async (use: CodeOf<'name' | 'member'>) => {
      const file = snapshot.file(use.path) as IndexedFile;
      // A line may hold the name twice, as in `users.list, orders.list`.
      const lineStart = ((await textOf(graph, file)) ?? '').lastIndexOf('\n', use.end - 1) + 1;
      const offBy = ({ column }: Site): number => Math.abs(use.end - use.name.length - lineStart - column);
      const sites = graph
        .links(file)
        .sites(use.name)
        .filter(({ line }) => line === use.line);
      const [site] = sites.sort((a, b) => offBy(a) - offBy(b));
      const target = site && resolveSite(graph, file, site).targets.find(({ certainty }) => certainty !== 'possible');
      return target && definitionCode(graph, target.symbol);
    }),
    usesOf: memoizeWeak(async (definition: Code) => {
      const symbol = symbolOf(graph, definition);
      const uses = nameOf(definition) === DEFAULT_EXPORT ? await usesOfDefault(graph, sources, definition.path) : [];
      for (const { file, line, certainty } of symbol ? edgesInto(graph, symbol, (files) => files.filter(isServed)) : [])
        for (const code of await codeAt(graph, file, line)) {
          if (code.kind !== 'name' && code.kind !== 'member') continue;
          const bound = await sources.definitionOf(code);
          // A call on a value of unknown type can only mean this if nothing else has its name.
          const isOnly =
            certainty === 'possible' && code.name === nameOf(definition) && symbolsNamed(graph, code.name).length === 1;
          if ((isOnly && !bound) || bound === definition || bound?.parent === definition) uses.push(code);
        }
      // A variable inside a function is no symbol.
      const scope = symbol || definition.kind === 'pair' ? undefined : definition.parent;
      const isUse = (use: CodeOf<'name'>): boolean => use.name === nameOf(definition) && use.parent !== definition;
      return [...new Set([...uses, ...(scope ? findAll(scope, 'name').filter(isUse) : [])])];
    }),
    modulePath(specifier, from) {
      const file = snapshot.file(from);
      const module = file && graph.resolve(specifier, file);
      return module && (module.files?.length === 1 && !module.namespace ? module.files[0] : '');
    },
  };
  return sources;
});
