// What a reference to code points at: a folder, part of a file, or the symbols of a name.
import type { Call } from '../../core/call.ts';
import type { Definition, Span } from '../../core/definitions.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { count } from '../../core/phrases.ts';
import { type CodeReference, parseCodeReference, symbolReadings } from '../../core/references.ts';
import { treeAt } from '../../platform/workspace/commit-tree.ts';
import type { Tree } from '../../platform/workspace/tree.ts';
import type { Project } from '../../project/project.ts';
import { indexOf } from '../indexer/index.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { findSymbols, type Located, nameOf, suggestSymbols } from '../indexer/symbols.ts';
import { type Opened, type OpenFile, openPath, suggestPaths } from './files.ts';

export type Target =
  | { kind: 'folder'; path: string }
  | { kind: 'file'; file: OpenFile }
  | { kind: 'lines'; file: OpenFile; span: Span }
  | { kind: 'definitions'; file: OpenFile; definitions: Definition[] }
  /** A bare name, source files first. */
  | { kind: 'name'; symbols: Located<IndexedFile>[]; gaps: readonly Gap[] };

function symbolsMatching(files: readonly IndexedFile[], name: string): Located<IndexedFile>[] {
  const found = findSymbols(files, name);
  if (found.length > 0) return found;
  // Answers leave out a repeated path, as in `#Cache.flush`, so that form is accepted.
  if (name.startsWith('#')) return findSymbols(files, name.slice(1));
  // A package's name need not appear in the path, as with `cobra.Command` in the root folder.
  const [, outer, rest] = /^(\w+)(?:\.|::)(.+)$/.exec(name) ?? [];
  const inside = files.filter(({ facts }) => outer && facts.summary.namespaces?.includes(outer));
  return rest ? findSymbols(inside, rest) : [];
}

async function findName(project: Project, name: string, call: Call, commit: Tree | undefined): Promise<Target> {
  const snapshot = await indexOf(project).snapshot(call, commit?.commit);
  const isSource = ({ file }: Located<IndexedFile>): number => Number(file.purpose === 'source');
  const symbols = symbolsMatching(snapshot.files, name).sort((a, b) => isSource(b) - isSource(a));
  if (symbols.length > 0) return { kind: 'name', symbols, gaps: snapshot.gaps };
  if (snapshot.gaps[0]) throw new LoreError('indexing', `${name} was not found so far. ${snapshot.gaps[0].message}`);
  const hint = suggestPaths(snapshot.files, name) || suggestSymbols(snapshot.files, name);
  throw new LoreError('not-found', `There is no file or symbol ${name}.${hint || ' Try `search`.'}`);
}

/** A quoted name may contain separators, as in a method `'a.b'`, so an exact match of the whole name wins. */
function definitionsIn(file: Pick<IndexedFile, 'path' | 'facts'>, name: string): Definition[] {
  const found = findSymbols([file], name).map(({ definition }) => definition);
  const isSpelled = (definition: Definition): boolean => nameOf({ file, definition }) === name;
  const spelled = found.some(isSpelled) ? [] : file.facts.definitions.filter(isSpelled);
  return spelled.length > 0 && (found.length === 0 || /[^\w$]/.test(spelled[0]?.name ?? '')) ? spelled : found;
}

/** Like `parseCodeReference`, but an existing file decides which `#` ends the path. */
export async function locateReference(project: Project, text: string, commit?: Tree): Promise<CodeReference> {
  const [parsed, readings] = [parseCodeReference(text), symbolReadings(text)];
  if (readings.every(({ path }) => path === parsed.path)) return parsed;
  // A test's title may end in what looks like a line number, as in `a.ts#listens on :80`.
  for (const reading of parsed.span ? [parsed, ...readings] : readings) {
    const opened = await openPath(project, reading.path, commit).catch((error: unknown) => {
      if (!(error instanceof LoreError)) throw error;
      return error;
    });
    // The caller opens it again, which reports why it cannot be shown.
    if (opened instanceof LoreError ? opened.code === 'unreadable' : opened && 'source' in opened) return reading;
  }
  return parsed;
}

/** With `commit`, the reference is looked up in that tree. */
export async function resolveTarget(project: Project, text: string, call: Call, commit?: Tree): Promise<Target> {
  const whole = (opened: NonNullable<Opened>): Target =>
    'folder' in opened ? { kind: 'folder', path: opened.folder } : { kind: 'file', file: opened };
  // A file may have a `#` or a `:` in its name, and a symbol such as `config.env` may look like a withheld file.
  const literal = await openPath(project, text, commit).catch((error: unknown) => {
    const mayBeName = error instanceof LoreError && error.code === 'withheld' && /#|^\w+\.(?:env|key)$/.test(text);
    if (!mayBeName) throw error;
    return error;
  });
  // `a.ts#../..`, the symbol of a `declare module`, is a path too once its dots are resolved.
  const isNormalised = literal && 'folder' in literal && text.includes('#') && !literal.folder.includes('#');
  if (literal && !(literal instanceof LoreError) && !isNormalised) return whole(literal);

  const { path, span, symbol } = await locateReference(project, text, commit);
  if (path === text && !/[/\\]/.test(text)) {
    return findName(project, text, call, commit).catch((error: unknown) => Promise.reject(literal ?? error));
  }
  const file = path === text ? undefined : await openPath(project, path, commit);
  if (!file) {
    if (symbol && /^\w+$/.test(path)) return findName(project, text, call, commit);
    const hint = suggestPaths((commit ?? (await treeAt(project))).files, path);
    throw new LoreError('not-found', `There is no file ${path}.${hint || ' Try `search` with mode "file".'}`);
  }
  if ('folder' in file) throw new LoreError('invalid-input', `${path} is a folder. Name a file in it.`);
  if (span) {
    const lineCount = file.source.lines.length;
    // An empty template is still a definition, and answers cite it at line 1.
    if (lineCount === 0 && span.startLine === 1) return { kind: 'file', file };
    if (span.startLine > lineCount)
      throw new LoreError('not-found', `${file.path} has only ${count(lineCount, 'line')}. Ask for earlier ones.`);
    return { kind: 'lines', file, span: { ...span, endLine: Math.min(span.endLine, lineCount) } };
  }
  const outlined = { path: file.path, facts: await indexOf(project).factsOf(file.path, file.bytes) };
  const definitions = definitionsIn(outlined, symbol ?? '');
  if (definitions.length > 0) return { kind: 'definitions', file, definitions };
  const hint = suggestSymbols([outlined], symbol ?? '') || ' Read it with `outline` to see what it has.';
  throw new LoreError('not-found', `${file.path} does not define ${symbol}.${hint}`);
}
