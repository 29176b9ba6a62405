// Which code could mean a definition at all, whether or not the linker finds that it does.
import { wordsOf } from '../../core/words.ts';
import { CAUTIOUS_RULES, type DeadCodeRules } from '../../languages/dead-code-rules.ts';
import { SITE } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { filesUsing, type Graph, hasTrait, linkingOf, memoizePerGraph } from './graph.ts';
import { isDefaultExport } from './imports.ts';
import { namespacesOf } from './namespaces.ts';
import { parentOf, type Sym } from './symbol.ts';
import type { Value } from './value.ts';

const VAGUE_TYPE =
  /^(?:any|unknown|object|Record|ReturnType|Type|Callable|Protocol|None|null|undefined|(?:const_|reverse_)*iterator)$/i;

export const deadCodeRulesOf = (file: IndexedFile): DeadCodeRules => linkingOf(file).deadCode ?? CAUTIOUS_RULES;

/** A name of several words seldom matches by chance. */
export const isDistinctive = (name: string): boolean => wordsOf(name).length > 1;

/** Whether the value has an external type that says nothing about what it is. */
export const isVague = (value: Value): boolean => value.kind === 'foreign' && VAGUE_TYPE.test(value.name);

/** A script without imports or exports. A page loads it, and its top-level names are global. */
export function isGlobalScript(graph: Graph, file: IndexedFile): boolean {
  if (!deadCodeRulesOf(file).globalScripts) return false;
  const { imports, exports } = graph.links(file).stored;
  return imports.length + exports.length === 0;
}

export const isPrivate = memoizePerGraph((graph, symbol: Sym): boolean => {
  const { file, definition } = symbol;
  const { privacy } = deadCodeRulesOf(file);
  if (privacy === 'none' || hasTrait(graph, symbol, 'exported')) return false;
  if (privacy === 'namespace') return true;
  const holder = parentOf(symbol)?.definition.kind;
  if (holder === 'class') return true;
  // A member of an object is visible wherever the object is passed, and a file may pass on anything that it uses as a
  // value.
  if (definition.owner || definition.kind === 'method' || definition.kind === 'field') return false;
  if (!holder && isGlobalScript(graph, file)) return false;
  return graph
    .links(file)
    .sites(definition.name)
    .every(({ kind }) => kind === SITE.call);
});

/**
 * Whether no page or other language can name it. A default export is private only by its name, which a bundle may put in
 * the global scope.
 */
export const isUnreachable = (graph: Graph, symbol: Sym): boolean =>
  isPrivate(graph, symbol) && !isDefaultExport(graph, symbol);

/** Whether the language lets code in that file refer to the definition. */
export function canSee(graph: Graph, file: IndexedFile, symbol: Sym): boolean {
  if (file === symbol.file) return true;
  if (linkingOf(file).family !== linkingOf(symbol.file).family) return false;
  const { seesPrivate } = linkingOf(file);
  if (seesPrivate && hasTrait(graph, symbol, 'private')) return seesPrivate(file.path, symbol.file.path);
  if (!isPrivate(graph, symbol)) return true;
  const own = namespacesOf(symbol.file);
  return deadCodeRulesOf(symbol.file).privacy === 'namespace' && namespacesOf(file).some((name) => own.includes(name));
}

/** A test of a class may reach its private members by a cast, a spy or reflection. */
export function mayBypassPrivacy(graph: Graph, file: IndexedFile, symbol: Sym): boolean {
  const type = parentOf(symbol)?.definition;
  return (
    file.purpose === 'test' &&
    type?.kind === 'class' &&
    deadCodeRulesOf(symbol.file).reflects !== 'nothing' &&
    linkingOf(file).family === linkingOf(symbol.file).family &&
    filesUsing(graph, type.name).includes(file)
  );
}

/** Whether code can reach the definition by reflection, given its name in a string. */
export function isReflected(symbol: Sym): boolean {
  const { reflects } = deadCodeRulesOf(symbol.file);
  return reflects === 'all' || (reflects === 'members' && symbol.definition.parent >= 0);
}

/** The property by whose name a library may call a public getter or setter, as a form calls `setEmail` for `email`. */
export function propertyOf(graph: Graph, symbol: Sym): string | undefined {
  const { kind, name } = symbol.definition;
  const prefix = kind === 'method' && deadCodeRulesOf(symbol.file).accessorPrefix?.exec(name)?.[0];
  if (!prefix || !hasTrait(graph, symbol, 'exported') || hasTrait(graph, symbol, 'static')) return undefined;
  return name.charAt(prefix.length).toLowerCase() + name.slice(prefix.length + 1);
}
