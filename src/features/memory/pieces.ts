// The things that a memory can be linked to: a file, each of its definitions, a range of its lines, and a folder.

import { type Definition, isTitle, qualifiedName, type Span } from '../../core/definitions.ts';
import { LoreError } from '../../core/errors.ts';
import { lazy } from '../../core/lazy.ts';
import { spanReference } from '../../core/references.ts';
import { outlineOf } from '../../engine/indexer/outline.ts';
import type { Place } from '../../engine/indexer/syntax.ts';
import { type Opened, type OpenFile, openPath } from '../../engine/reading/files.ts';
import { languageOf, variantOf } from '../../languages/registry.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { summariseTokens, type TokenSummary } from './fingerprint.ts';
import { codeTokens, proseTokens } from './tokens.ts';

export interface Piece {
  path: string;
  ref: string;
  /** A definition's qualified name. */
  symbol?: string;
  span?: Span;
  tokenSummary(): TokenSummary;
}

export interface Pieces {
  whole: Piece;
  definitions: (Piece & { symbol: string; span: Definition })[];
  lines(span: Span): Piece;
  /** The file's lines without comments. */
  code: readonly string[];
  /** Whether some of it could not be parsed, so that definitions may be missing. */
  flawed: boolean;
}

const MAX_KEPT = 300;
/** Where there is no parser, only a line that is plainly a comment counts as one. */
const COMMENT_LINE = /^\s*(?:#(?:\s|$)|\/\/|-- )/;

function withoutComments(text: string, comments: readonly Place[]): string {
  let kept = '';
  let done = 0;
  for (const { start, end } of comments.toSorted((a, b) => a.start - b.start)) {
    if (start < done) continue;
    kept += text.slice(done, start) + text.slice(start, end).replace(/[^\n]/g, ' ');
    done = end;
  }
  return kept + text.slice(done);
}

async function cut({ path, source }: OpenFile): Promise<Pieces> {
  const language = languageOf(path);
  const { definitions, comments, flaw } = await outlineOf(
    variantOf(path, source.text) ?? language,
    source.text,
    source.lines,
    path,
  );
  const isProse = language.role === 'prose';
  const code =
    language.grammar || language.reader || isProse
      ? withoutComments(source.text, comments as Place[]).split('\n')
      : source.lines.map((line) => (COMMENT_LINE.test(line) ? '' : line));
  const tokensIn = (span?: Span): string[] =>
    (isProse ? proseTokens : codeTokens)(span ? code.slice(span.startLine - 1, span.endLine) : code);
  // Renaming a definition, or exporting it after a move, does not count as a change.
  const nameless = (definition: Definition): string[] => {
    const tokens = tokensIn(definition).filter((token, index) => index > 0 || token !== 'export');
    const { name } = definition;
    const own = tokens.indexOf(name, tokensIn({ ...definition, endLine: definition.line - 1 }).length - 1);
    const isOwn = (index: number): boolean => index === own || tokens[index + 1] === '(';
    return tokens.map((token, index) => (token === name && isOwn(index) ? '§' : token));
  };
  return {
    code,
    flawed: flaw !== undefined,
    whole: { path, ref: path, tokenSummary: lazy(() => summariseTokens(tokensIn())) },
    lines: (span) => ({
      path,
      span,
      ref: spanReference(path, span),
      tokenSummary: () => summariseTokens(tokensIn(span)),
    }),
    definitions: definitions.map((span) => {
      const symbol = qualifiedName(definitions, span);
      const ref = isTitle(span.kind) ? spanReference(path, span) : `${path}#${symbol}`;
      return { path, ref, symbol, span, tokenSummary: lazy(() => summariseTokens(nameless(span))) };
    }),
  };
}

const kept = memoizeWeak((_: Project) => new Map<string, Promise<Pieces>>());

/** Parses the one file, and needs no index. */
export function piecesOf(project: Project, file: OpenFile): Promise<Pieces> {
  const known = kept(project);
  const key = `${file.hash} ${file.path}`;
  const pieces = known.get(key) ?? cut(file);
  if (known.size >= MAX_KEPT) known.clear();
  known.set(key, pieces);
  return pieces;
}

/** A folder is recognised by the names of the files below it. `path` ends in `/`. */
export function folderPiece(path: string, paths: readonly string[]): Piece {
  const names = (): string[] => paths.filter((file) => file.startsWith(path)).map((file) => file.slice(path.length));
  return { path, ref: path, tokenSummary: lazy(() => summariseTokens(names(), 1)) };
}

/** Like `openPath`, but it does not throw for a path that may not or cannot be read. */
export function tryOpen(project: Project, path: string): Promise<Opened | 'unchecked'> {
  return openPath(project, path).catch((error: unknown) => {
    if (error instanceof LoreError) return 'unchecked';
    throw error;
  });
}
