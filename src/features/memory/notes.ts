// Selects the memories that are shown automatically beside code that is read, found or edited.
import type { Call } from '../../core/call.ts';
import { qualifiedName, type Span } from '../../core/definitions.ts';
import { lazy } from '../../core/lazy.ts';
import { count } from '../../core/phrases.ts';
import type { Project } from '../../project/project.ts';
import { byImportance, type CodeLink, currentOf, type LinkStatus, type Memory } from './memory.ts';
import { recall } from './recall.ts';
import { loadMemories } from './store.ts';
import { memoryLine } from './wording.ts';

export interface NotedPlace extends Span {
  path: string;
}

const MAX_NOTES = 3;
const NOTE_WIDTH = 200;
/** Notes are optional, so an answer waits only this long for a first index to follow moved code. */
const MAX_WAIT_MS = 3000;

function touches({ path, span, state }: LinkStatus, place: NotedPlace): boolean {
  if (path.endsWith('/')) return state === 'unchanged' && (path === './' || place.path.startsWith(path));
  if (path !== place.path) return false;
  // Deleted code has no lines, so its memory is shown at the top of its file.
  if (state === 'gone' || state === 'missing') return place.startLine === 1;
  return !span || (span.startLine <= place.endLine && place.startLine <= span.endLine);
}

/** A quick test that passes every code link whose code is in these files or may have moved to one. */
async function nearTest(project: Project, paths: readonly string[]): Promise<(codeLink: CodeLink) => boolean> {
  const [{ tryOpen }, { mayHaveMovedTo }] = await Promise.all([import('./pieces.ts'), import('./elsewhere.ts')]);
  const shownFiles = await Promise.all(
    paths.map(async (path) => {
      const file = await tryOpen(project, path);
      const text = typeof file === 'object' && 'source' in file ? file.source.text.toLowerCase() : '';
      const words = new Set(text.match(/\w+/g));
      // A symbol's name may have other characters too, as a test's title has.
      const hasWord = (word: string): boolean =>
        /\W/.test(word) ? text.includes(word.toLowerCase()) : words.has(word.toLowerCase());
      return { path, hasWord };
    }),
  );
  // A person may name a folder without its closing slash, and a folder that was moved may be any other.
  return (codeLink) =>
    (codeLink.path.endsWith('/') && !!codeLink.print) ||
    paths.some((path) => codeLink.path.startsWith('.') || path.startsWith(codeLink.path)) ||
    shownFiles.some((file) => mayHaveMovedTo(codeLink, file));
}

/**
 * Selects the memories linked to these files, and those whose code has moved. Cached facts show that without parsing.
 */
async function mayBeAbout(
  project: Project,
  candidates: readonly Memory[],
  paths: ReadonlySet<string>,
): Promise<Memory[]> {
  const [{ indexOf }, { tryOpen }] = await Promise.all([
    import('../../engine/indexer/index.ts'),
    import('./pieces.ts'),
  ]);
  const staying = new Map<string, Set<string | undefined>>();
  for (const path of new Set(candidates.flatMap(({ codeLinks }) => codeLinks.map((codeLink) => codeLink.path)))) {
    const file = paths.has(path) ? undefined : await tryOpen(project, path);
    if (typeof file !== 'object' || 'folder' in file) continue;
    const { definitions } = await indexOf(project).factsOf(path, file.bytes);
    staying.set(path, new Set([undefined, ...definitions.map((definition) => qualifiedName(definitions, definition))]));
  }
  return candidates.filter(({ codeLinks }) => codeLinks.some(({ path, symbol }) => !staying.get(path)?.has(symbol)));
}

/** For each place in the working tree, the lines to show. A memory shows once, at the first place that it is about. */
export async function memoryNotes(
  project: Project,
  places: readonly NotedPlace[],
  call: Call,
  only?: Memory['category'],
): Promise<string[][]> {
  if (places.length === 0) return [];
  const paths = new Set(places.map(({ path }) => path));
  const isNear = lazy(() => nearTest(project, [...paths]));
  const { memories } = await loadMemories(project, isNear);
  const linked = currentOf(memories).filter(
    ({ codeLinks, category }) => codeLinks.length > 0 && category === (only ?? category),
  );
  if (linked.length === 0) return places.map(() => []);
  const test = await isNear();
  const near = await mayBeAbout(
    project,
    linked.filter(({ codeLinks }) => codeLinks.some(test)),
    paths,
  );
  const unshown = new Set(
    await recall(project, near.sort(byImportance), memories, {
      ...call,
      maxWaitMs: Math.min(call.maxWaitMs, MAX_WAIT_MS),
    }),
  );
  return places.map((place) => {
    const here = [...unshown].filter(({ about }) => about.some((standing) => touches(standing, place)));
    const shown = here.slice(0, MAX_NOTES);
    for (const memory of shown) unshown.delete(memory);
    const more = count(here.length - shown.length, 'more memory', 'more memories');
    const rest = here.length > shown.length ? [`${more}; search "*" with in: "memory", path: "${place.path}"`] : [];
    return [...shown.map((memory) => memoryLine(memory, NOTE_WIDTH)), ...rest];
  });
}
