// Presents the project to the frameworks: its files as `Code`, with names resolved by the linker. Every lookup goes
// through `ask`, which is how `result-cache.ts` knows what a result depends on.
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
import type { IndexedFile } from '../../indexer/snapshot.ts';
import type { Graph } from '../graph.ts';
import { codeOf } from './code.ts';
import type { Ask } from './queries.ts';
import { textOf } from './texts.ts';

const byLine = memoizeWeak((file: Code): Map<number, Code[]> => {
  const lines = new Map<number, Code[]>();
  for (const code of descendantsOf(file)) if (!lines.get(code.line)?.push(code)) lines.set(code.line, [code]);
  return lines;
});

async function codeAt(sources: Sources, { path, line }: { path: string; line: number }): Promise<Code[]> {
  const code = await sources.file(path);
  return (code && byLine(code).get(line)) ?? [];
}

async function definitionOf(sources: Sources, ask: Ask, use: CodeOf<'name' | 'member'>): Promise<Code | undefined> {
  const lineStart = ((await sources.text(use.path)) ?? '').lastIndexOf('\n', use.end - 1) + 1;
  const symbol = ask('definition', use.path, use.name, use.line, use.end - use.name.length - lineStart);
  if (!symbol) return undefined;
  const found = (await codeAt(sources, symbol)).findLast(
    (code) => /^(?:function|class|assign|pair)$/.test(code.kind) && nameOf(code) === symbol.name,
  );
  return found?.kind === 'pair' ? found.value : found;
}

/**
 * Finds the imports of a file's default export, or the names that they bind. The export has no symbol to search for.
 */
async function usesOfDefault(sources: Sources, ask: Ask, path: string): Promise<Code[]> {
  const uses: Code[] = [];
  for (const importer of ask('importers', path)) {
    const code = await sources.file(importer);
    for (const module of code ? findAll(code, 'module') : []) {
      const { parent } = module;
      if (sources.modulePath(module.specifier, importer) !== path) continue;
      const value = parent?.kind === 'member' && parent.name === DEFAULT_EXPORT ? parent : module;
      const holder = value.parent?.kind === 'assign' ? value.parent : undefined;
      const isUse = (use: CodeOf<'name'>): boolean => use.name === nameOf(holder) && use.parent !== holder;
      uses.push(...(holder ? findAll(rootOf(module), 'name').filter(isUse) : [value]));
    }
  }
  return uses;
}

async function usesOf(sources: Sources, ask: Ask, definition: Code): Promise<Code[]> {
  const name = nameOf(definition);
  const linked = ask('uses', definition.path, name, definition.line);
  const uses = name === DEFAULT_EXPORT ? await usesOfDefault(sources, ask, definition.path) : [];
  for (const use of linked ?? [])
    for (const code of await codeAt(sources, use)) {
      if (code.kind !== 'name' && code.kind !== 'member') continue;
      const bound = await sources.definitionOf(code);
      if (bound ? bound === definition || bound.parent === definition : use.isOnlyGuess && code.name === name)
        uses.push(code);
    }
  // A variable inside a function is not a symbol.
  const scope = linked || definition.kind === 'pair' ? undefined : definition.parent;
  const isUse = (use: CodeOf<'name'>): boolean => use.name === name && use.parent !== definition;
  return [...new Set([...uses, ...(scope ? findAll(scope, 'name').filter(isUse) : [])])];
}

export function createSources(graph: Graph, ask: Ask, maxSteps: number): Sources {
  const fileAt = (path: string): IndexedFile | undefined =>
    ask('version', path) ? graph.snapshot.file(path) : undefined;
  const sources: Sources = {
    maxSteps,
    get paths() {
      return ask('paths');
    },
    async filesWith(identifiers, { source, flags }, paths) {
      const found: Code[] = [];
      for (const path of await ask('codeMatching', identifiers, source, flags))
        if (!paths || paths.test(path)) found.push(...[(await sources.file(path)) ?? []].flat());
      return found;
    },
    async file(path) {
      const file = fileAt(path);
      return file && codeOf(graph, file);
    },
    async text(path) {
      const file = fileAt(path);
      return file && textOf(graph, file);
    },
    definitionOf: memoizeWeak((use: CodeOf<'name' | 'member'>) => definitionOf(sources, ask, use)),
    usesOf: memoizeWeak((definition: Code) => usesOf(sources, ask, definition)),
    modulePath: (specifier, from) => ask('modulePath', specifier, from),
  };
  return sources;
}
