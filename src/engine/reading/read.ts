// Opens each reference of a `read`.
// target.ts resolves a reference and files.ts opens its file. outline.ts and folder.ts make listings, and render.ts fits
// the items (item.ts) to the budget.
import { isUtf8 } from 'node:buffer';
import type { Call } from '../../core/call.ts';
import type { Definition, Span } from '../../core/definitions.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { spanReference, spanText } from '../../core/references.ts';
import { treeAt } from '../../platform/workspace/commit-tree.ts';
import type { Tree } from '../../platform/workspace/tree.ts';
import type { Project } from '../../project/project.ts';
import { flawGaps, viewGaps } from '../indexer/coverage.ts';
import { indexOf } from '../indexer/index.ts';
import { referenceTo } from '../indexer/symbols.ts';
import { type OpenFile, openPath } from './files.ts';
import { folderTree } from './folder.ts';
import type { Item, ReadRequest, ReadResult } from './item.ts';
import { outlineText } from './outline.ts';
import { resolveTarget } from './target.ts';

/** A name with more definitions than this gets a list to choose from. */
const MAX_SHOWN = 4;

function encodingGaps({ path, bytes, source }: OpenFile): Gap[] {
  if (!source.text.includes('\uFFFD') || isUtf8(bytes)) return [];
  return [{ code: 'encoding', message: `${path} is not valid UTF-8, so some characters show as \uFFFD.` }];
}

async function readPart(
  project: Project,
  file: OpenFile,
  part: Span | Definition | undefined,
  outline: boolean,
): Promise<ReadResult> {
  const { path, source, hash } = file;
  const lineCount = source.lines.length;
  const { startLine = 1, endLine = lineCount } = part ?? {};
  const definition = part && 'kind' in part ? part : undefined;
  const facts = outline || definition ? await indexOf(project).factsOf(path, file.bytes) : undefined;
  const ref =
    facts && definition ? referenceTo({ file: { path, facts }, definition }) : part ? spanReference(path, part) : path;
  const symbol = definition && { symbol: { kind: definition.kind, line: definition.line } };
  const place = { ref, path, startLine, endLine, lineCount, hash, ...symbol };
  if (facts && outline) {
    const text = outlineText(facts.definitions, source.lines, { startLine, endLine });
    return { items: [{ ...place, kind: 'outline', text }], gaps: flawGaps([{ path, facts }]) };
  }
  const text = part ? source.lines.slice(startLine - 1, endLine).join('\n') : source.text;
  return {
    items: [{ ...place, kind: 'source', text, ...(source.language.view && { isView: true }) }],
    gaps: [...encodingGaps(file), ...viewGaps(part ? [] : [{ path, language: source.language }])],
  };
}

function merge(results: readonly ReadResult[]): ReadResult {
  const gaps = new Map(results.flatMap((result) => result.gaps).map((gap) => [gap.message, gap]));
  // Two targets may mean the same thing.
  const items = new Map(
    results.flatMap((result) => result.items).map((item) => [`${item.ref} ${item.startLine}`, item]),
  );
  return { items: [...items.values()], gaps: [...gaps.values()] };
}

async function readOne(
  project: Project,
  text: string,
  request: ReadRequest,
  call: Call,
  commit: Tree | undefined,
): Promise<ReadResult> {
  const target = await resolveTarget(project, text, call, commit);
  const part = (file: OpenFile, span?: Span): Promise<ReadResult> =>
    readPart(project, file, span, request.outline ?? false);
  switch (target.kind) {
    case 'folder': {
      const listing = folderTree(commit ?? (await treeAt(project)), target.path, request.depth);
      return { items: [{ ref: `${target.path || '.'}/`, kind: 'folder', path: target.path, text: listing }], gaps: [] };
    }
    case 'file':
      return part(target.file);
    case 'lines':
      return part(target.file, target.span);
    case 'definitions':
      return merge(await Promise.all(target.definitions.map((definition) => part(target.file, definition))));
    case 'name': {
      const results: ReadResult[] = [{ items: [], gaps: [...target.gaps] }];
      // Overloads share a reference, so they are one choice.
      const choices = new Map(
        target.symbols.map((symbol) => {
          const [ref, { definition }] = [referenceTo(symbol), symbol];
          return [ref, `${ref}  ${definition.kind}, lines ${spanText(definition)}`];
        }),
      );
      if (choices.size > MAX_SHOWN) {
        const item: Item = { ref: text, kind: 'choices', text: [...choices.values()].join('\n') };
        return merge([...results, { items: [item], gaps: [] }]);
      }
      for (const { file, definition } of target.symbols) {
        const opened = await openPath(project, file.path, commit);
        if (opened && 'source' in opened) results.push(await part(opened, definition));
      }
      return merge(results);
    }
  }
}

/** A target that is missing or unreadable does not spoil the others. One that is refused fails the call.
 * `readOther` opens the references that are not paths or names, such as records and routes. */
export async function readTargets(
  project: Project,
  request: ReadRequest,
  call: Call,
  readOther: (text: string, readCode: (text: string) => Promise<ReadResult>) => Promise<ReadResult> | undefined,
): Promise<ReadResult> {
  const commit = request.revision === undefined ? undefined : await treeAt(project, request.revision);
  const results: ReadResult[] = [];
  const failures: LoreError[] = [];
  const readCode = (text: string): Promise<ReadResult> => readOne(project, text, request, call, commit);
  for (const text of request.targets) {
    try {
      results.push(await (readOther(text, readCode) ?? readCode(text)));
    } catch (error) {
      if (!(error instanceof LoreError) || (error.code !== 'not-found' && error.code !== 'unreadable')) throw error;
      failures.push(error);
    }
  }
  if (results.length === 0 && failures[0])
    throw new LoreError(failures[0].code, failures.map(({ message }) => message).join('\n'));
  return merge([...results, { items: [], gaps: failures.map(({ message }) => ({ code: 'unread', message })) }]);
}
