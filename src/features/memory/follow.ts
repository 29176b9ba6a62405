// Finds where a memory's code is now, and whether it has changed. Nothing is written: this is computed on each read.
import type { Call } from '../../core/call.ts';
import type { Span } from '../../core/definitions.ts';
import { indexOf } from '../../engine/indexer/index.ts';
import type { Snapshot } from '../../engine/indexer/snapshot.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { findElsewhere } from './elsewhere.ts';
import { similarity } from './fingerprint.ts';
import { codeLinkReference } from './format.ts';
import type { CodeLink, Fingerprint, LinkStatus } from './memory.ts';
import { type Piece, type Pieces, piecesOf, tryOpen } from './pieces.ts';

/** The search for a linked range of lines compares at most this many lines in all. */
const MAX_LINES_COMPARED = 100_000;

const foundElsewhere = memoizeWeak((_: Snapshot) => new WeakMap<CodeLink, Promise<Piece | undefined>>());

function mostAlike(pieces: readonly Piece[], print: Fingerprint | undefined): Piece | undefined {
  if (!print || pieces.length < 2) return pieces[0];
  const scored = pieces.map((piece) => ({ piece, like: similarity(print, piece.tokenSummary()) }));
  return scored.reduce((best, next) => (next.like > best.like ? next : best)).piece;
}

/** Finds the range of the same length that is most similar to the linked one. The nearest wins among equals. */
function findLines({ code, lines, whole }: Pieces, { startLine, endLine }: Span, print?: Fingerprint): Piece {
  const length = endLine - startLine;
  const runs = Array.from({ length: Math.max(1, code.length - length) }, (_, index) => index + 1)
    .sort((a, b) => Math.abs(a - startLine) - Math.abs(b - startLine))
    .slice(0, Math.ceil(MAX_LINES_COMPARED / (length + 1)))
    .map((start) => lines({ startLine: start, endLine: start + length }));
  const best = runs.find((run) => !print || run.tokenSummary().hash === print.hash) ?? mostAlike(runs, print);
  return best && (!print || similarity(print, best.tokenSummary()) > 0) ? best : whole;
}

function statusAt(codeLink: CodeLink, piece: Piece): LinkStatus {
  const { path, ref, span, symbol } = piece;
  const same = !codeLink.print || path.endsWith('/') || codeLink.print.hash === piece.tokenSummary().hash;
  return {
    state: same ? 'unchanged' : 'changed',
    ref,
    path,
    ...(span && { span: { startLine: span.startLine, endLine: span.endLine } }),
    ...((path !== codeLink.path || symbol !== codeLink.symbol) && { was: codeLinkReference(codeLink) }),
  };
}

const lastKnown = (codeLink: CodeLink, state: LinkStatus['state']): LinkStatus => ({
  state,
  ref: codeLinkReference(codeLink),
  path: codeLink.path,
});

/** Reads only the linked file, and never starts the index. */
export async function checkInPlace(project: Project, codeLink: CodeLink): Promise<LinkStatus> {
  const opened = await tryOpen(project, codeLink.path);
  if (!opened || opened === 'unchecked') return lastKnown(codeLink, opened ?? 'missing');
  if ('folder' in opened) return { ...lastKnown(codeLink, 'unchanged'), path: `${opened.folder || '.'}/` };
  const pieces = await piecesOf(project, opened);
  if (!codeLink.symbol)
    return statusAt(codeLink, codeLink.lines ? findLines(pieces, codeLink.lines, codeLink.print) : pieces.whole);
  // In a hand-written link, the class name may be left out.
  const named = pieces.definitions.filter(
    ({ symbol, span }) => symbol === codeLink.symbol || (!codeLink.print && span.name === codeLink.symbol),
  );
  const piece = mostAlike(named, codeLink.print);
  return piece ? statusAt({ ...codeLink, symbol: piece.symbol }, piece) : lastKnown(codeLink, 'missing');
}

/** A syntax error hides definitions, so a name that still occurs in such a file is not reported as gone. */
async function mayBeUnparsed(project: Project, { path, symbol }: CodeLink): Promise<boolean> {
  const file = await tryOpen(project, path);
  if (!symbol || typeof file !== 'object' || 'folder' in file) return false;
  const { flawed, whole } = await piecesOf(project, file);
  return flawed && whole.tokenSummary().tokens.includes(symbol.split('.').at(-1) ?? symbol);
}

/** Makes a function that follows the code links of one answer. It uses the index only once some code is missing. */
export function follower(project: Project, call: Call): (codeLink: CodeLink) => Promise<LinkStatus> {
  let indexed: Promise<Snapshot> | undefined;
  return async (codeLink) => {
    const here = await checkInPlace(project, codeLink);
    if (here.state !== 'missing') return here;
    indexed ??= indexOf(project).snapshot(call);
    const snapshot = await indexed;
    const search = foundElsewhere(snapshot).get(codeLink) ?? findElsewhere(project, snapshot, codeLink);
    foundElsewhere(snapshot).set(codeLink, search);
    const piece = await search;
    const isSure = piece && (piece.symbol === codeLink.symbol || piece.tokenSummary().hash === codeLink.print?.hash);
    if (!isSure && (await mayBeUnparsed(project, codeLink))) return lastKnown(codeLink, 'unchecked');
    if (piece) return statusAt(codeLink, piece);
    return snapshot.pending.length > 0 ? here : lastKnown(codeLink, 'gone');
  };
}
