// Links a memory to the code that a reference points at, as that code is now.

import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { someOf } from '../../core/phrases.ts';
import { referenceTo } from '../../engine/indexer/symbols.ts';
import { resolveTarget } from '../../engine/reading/target.ts';
import { objectId } from '../../platform/git/revisions.ts';
import { treeAt } from '../../platform/workspace/commit-tree.ts';
import type { Project } from '../../project/project.ts';
import { fingerprintOf } from './fingerprint.ts';
import type { CodeLink } from './memory.ts';
import { folderPiece, type Piece, piecesOf } from './pieces.ts';

async function piecesAt(project: Project, reference: string, call: Call): Promise<Piece[]> {
  const target = await resolveTarget(project, reference, call);
  if (target.kind === 'folder') {
    const paths = (await treeAt(project)).files.map(({ path }) => path);
    return [folderPiece(`${target.path || '.'}/`, paths)];
  }
  if (target.kind === 'name') {
    const inSource = target.symbols.filter(({ file }) => file.purpose === 'source');
    const choices = [...new Set((inSource.length > 0 ? inSource : target.symbols).map(referenceTo))];
    if (choices.length === 1 && choices[0]) return piecesAt(project, choices[0], call);
    throw new LoreError('invalid-input', `${reference} has several definitions. Name one: ${someOf(choices, 6)}.`);
  }
  const { whole, definitions, lines } = await piecesOf(project, target.file);
  if (target.kind === 'file') return [whole];
  if (target.kind === 'definitions') {
    return definitions.filter(({ span }) =>
      target.definitions.some(({ name, line }) => name === span.name && line === span.line),
    );
  }
  const { startLine, endLine } = target.span;
  return [
    definitions.findLast(({ span }) => span.startLine <= startLine && endLine <= span.endLine) ?? lines(target.span),
  ];
}

export async function codeLinksTo(project: Project, references: readonly string[], call: Call): Promise<CodeLink[]> {
  const pieces: Piece[] = [];
  for (const reference of references) pieces.push(...(await piecesAt(project, reference, call)));
  if (pieces.length === 0) return [];
  const head = project.repository && (await objectId(project.root, 'HEAD'));
  const commit = head?.slice(0, 12);
  const distinct = new Map(pieces.map((piece) => [`${piece.ref} ${piece.span?.startLine}`, piece]));
  return [...distinct.values()].map(({ path, symbol, span, tokenSummary }) => {
    return { path, symbol, lines: symbol ? undefined : span, commit, print: fingerprintOf(tokenSummary()) };
  });
}
