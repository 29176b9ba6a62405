// Resolves the target of a `why` to lines of a file, or to a folder.
import type { Call } from '../../core/call.ts';
import { ancestorsOf, type Definition, definitionAt, isTitle, type Span } from '../../core/definitions.ts';
import { LoreError } from '../../core/errors.ts';
import { parseCodeReference, spanReference } from '../../core/references.ts';
import { indexOf } from '../../engine/indexer/index.ts';
import { referenceTo } from '../../engine/indexer/symbols.ts';
import { type OpenFile, openPath } from '../../engine/reading/files.ts';
import { resolveTarget } from '../../engine/reading/target.ts';
import { confine } from '../../platform/workspace/paths.ts';
import type { Tree } from '../../platform/workspace/tree.ts';
import type { Project } from '../../project/project.ts';
import { linesAt } from './lineage/present.ts';

export interface Subject {
  ref: string;
  /** Relative to the root, after following links. */
  path: string;
  /** Absent for a folder. */
  file?: OpenFile;
  /** Absent for a whole file. */
  span?: Span;
  /** Whether the file was read from the commit of `asOf`, and not from disk. */
  committed: boolean;
}

const MAX_SUBJECTS = 3;

/** With `tree`, the target is looked up in that commit. */
export async function subjectsAt(project: Project, text: string, call: Call, tree?: Tree): Promise<Subject[]> {
  const target = await resolveTarget(project, text, call, tree);
  const part = (file: OpenFile, ref: string, span?: Span): Subject => ({
    ref,
    path: tree ? file.path : confine(project.root, file.path).realPath,
    file,
    span,
    committed: !!tree,
  });
  const definitionIn = async (file: OpenFile, definition: Definition): Promise<Subject> => {
    const facts = await indexOf(project).factsOf(file.path, file.bytes);
    return part(file, referenceTo({ file: { path: file.path, facts }, definition }), definition);
  };
  switch (target.kind) {
    case 'folder':
      return [{ ref: `${target.path || '.'}/`, path: target.path, committed: !!tree }];
    case 'file':
      return [part(target.file, target.file.path)];
    case 'lines':
      return [part(target.file, spanReference(target.file.path, target.span), target.span)];
    case 'definitions': {
      // Of many overloads, only those with a body have a useful history.
      const { file, definitions } = target;
      const longest = definitions.toSorted((a, b) => b.endLine - b.startLine - (a.endLine - a.startLine));
      return Promise.all(longest.slice(0, MAX_SUBJECTS).map((definition) => definitionIn(file, definition)));
    }
    case 'name': {
      const refs = [...new Set(target.symbols.map(referenceTo))];
      if (refs.length > MAX_SUBJECTS) {
        const message = `${text} has ${refs.length} definitions. Name one, such as ${refs.slice(0, 8).join(', ')}.`;
        throw new LoreError('invalid-input', message);
      }
      const subjects: Subject[] = [];
      for (const symbol of target.symbols.slice(0, 2 * MAX_SUBJECTS)) {
        const file = await openPath(project, symbol.file.path, tree);
        if (file && 'source' in file) subjects.push(part(file, referenceTo(symbol), symbol.definition));
      }
      return subjects;
    }
  }
}

/** With `past`, a file or symbol is taken as it was then. Line numbers are today's, unless the file is gone. */
export async function subjectsOf(project: Project, text: string, call: Call, past?: Tree): Promise<Subject[]> {
  if (!past) return subjectsAt(project, text, call);
  const hasLines = parseCodeReference(text).span !== undefined;
  const [first, second] = hasLines ? [undefined, past] : [past, undefined];
  return subjectsAt(project, text, call, first).catch((error: unknown) =>
    error instanceof LoreError && error.code === 'not-found'
      ? subjectsAt(project, text, call, second)
      : Promise.reject(error),
  );
}

/** The text of a subject that is part of a file. */
export function subjectLines({ file, span }: Subject, above = 0): string[] {
  return (span && file?.source.lines.slice(Math.max(0, span.startLine - 1 - above), span.endLine)) || [];
}

/** The text of a subject that is one line. With `past` it is the line as it was then, if it can be found there. */
export async function onlyLineOf(
  project: Project,
  subject: Subject,
  past: Tree | undefined,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { file, span, committed } = subject;
  if (!file || !span || span.startLine !== span.endLine) return undefined;
  if (!past?.commit || committed) return subjectLines(subject)[0];
  const { top = project.root, prefix = '' } = project.repository ?? {};
  const today = { path: prefix + subject.path, bytes: file.bytes };
  const [{ before } = {}] = await linesAt(top, past.commit, today, [span.startLine], signal);
  if (!before?.path.startsWith(prefix)) return undefined;
  // The file may have had a name that is withheld.
  const then = await openPath(project, before.path.slice(prefix.length), past).catch(() => undefined);
  return then && 'source' in then ? then.source.lines[before.line - 1] : undefined;
}

/** The names of the definitions that the subject is or lies in, innermost first. */
export async function namesOf(project: Project, { file, span }: Subject): Promise<string[]> {
  if (!file || !span) return [];
  const { definitions } = await indexOf(project).factsOf(file.path, file.bytes);
  const inner = definitionAt(definitions, 'line' in span ? Number(span.line) : span.startLine);
  return (inner ? [inner, ...ancestorsOf(definitions, inner)] : [])
    .filter(({ kind }) => !isTitle(kind))
    .map(({ name }) => name);
}
