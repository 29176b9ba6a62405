// Finds where a memory's code is now, and whether it has changed. Nothing is written: this is computed on each read.
import type { Call } from '../../core/call.ts';
import type { Span } from '../../core/definitions.ts';
import { indexOf } from '../../engine/indexer/index.ts';
import type { Snapshot } from '../../engine/indexer/snapshot.ts';
import { memoizeWeak, type Project } from '../../project/project.ts';
import { findElsewhere } from './elsewhere.ts';
import { likeness } from './fingerprint.ts';
import { tieReference } from './format.ts';
import type { Fingerprint, Standing, Tie } from './memory.ts';
import { type Piece, type Pieces, piecesOf, tryOpen } from './pieces.ts';

/** The search for a linked range of lines compares at most this many lines in all. */
const MOST_LINES_COMPARED = 100_000;

const foundElsewhere = memoizeWeak((_: Snapshot) => new WeakMap<Tie, Promise<Piece | undefined>>());

function mostAlike(pieces: readonly Piece[], print: Fingerprint | undefined): Piece | undefined {
  if (!print || pieces.length < 2) return pieces[0];
  const scored = pieces.map((piece) => ({ piece, like: likeness(print, piece.substance()) }));
  return scored.reduce((best, next) => (next.like > best.like ? next : best)).piece;
}

/** Finds the range of the same length that is most similar to the linked one. The nearest wins among equals. */
function findLines({ code, lines, whole }: Pieces, { startLine, endLine }: Span, print?: Fingerprint): Piece {
  const length = endLine - startLine;
  const runs = Array.from({ length: Math.max(1, code.length - length) }, (_, index) => index + 1)
    .sort((a, b) => Math.abs(a - startLine) - Math.abs(b - startLine))
    .slice(0, Math.ceil(MOST_LINES_COMPARED / (length + 1)))
    .map((start) => lines({ startLine: start, endLine: start + length }));
  const best = runs.find((run) => !print || run.substance().hash === print.hash) ?? mostAlike(runs, print);
  return best && (!print || likeness(print, best.substance()) > 0) ? best : whole;
}

function standingAt(tie: Tie, piece: Piece): Standing {
  const { path, ref, span, symbol } = piece;
  const same = !tie.print || path.endsWith('/') || tie.print.hash === piece.substance().hash;
  return {
    state: same ? 'unchanged' : 'changed',
    ref,
    path,
    ...(span && { span: { startLine: span.startLine, endLine: span.endLine } }),
    ...((path !== tie.path || symbol !== tie.symbol) && { was: tieReference(tie) }),
  };
}

const lastKnown = (tie: Tie, state: Standing['state']): Standing => ({ state, ref: tieReference(tie), path: tie.path });

/** Reads only the linked file, and never starts the index. */
export async function checkInPlace(project: Project, tie: Tie): Promise<Standing> {
  const opened = await tryOpen(project, tie.path);
  if (!opened || opened === 'unchecked') return lastKnown(tie, opened ?? 'missing');
  if ('folder' in opened) return { ...lastKnown(tie, 'unchanged'), path: `${opened.folder || '.'}/` };
  const pieces = await piecesOf(project, opened);
  if (!tie.symbol) return standingAt(tie, tie.lines ? findLines(pieces, tie.lines, tie.print) : pieces.whole);
  // In a hand-written link, the class name may be left out.
  const named = pieces.definitions.filter(
    ({ symbol, span }) => symbol === tie.symbol || (!tie.print && span.name === tie.symbol),
  );
  const piece = mostAlike(named, tie.print);
  return piece ? standingAt({ ...tie, symbol: piece.symbol }, piece) : lastKnown(tie, 'missing');
}

/** A syntax error hides definitions, so a name that still occurs in such a file is not reported as gone. */
async function mayBeUnparsed(project: Project, { path, symbol }: Tie): Promise<boolean> {
  const file = await tryOpen(project, path);
  if (!symbol || typeof file !== 'object' || 'folder' in file) return false;
  const { flawed, whole } = await piecesOf(project, file);
  return flawed && whole.substance().tokens.includes(symbol.split('.').at(-1) ?? symbol);
}

/** Makes a function that follows the code links of one answer. It uses the index only once some code is missing. */
export function follower(project: Project, call: Call): (tie: Tie) => Promise<Standing> {
  let indexed: Promise<Snapshot> | undefined;
  return async (tie) => {
    const here = await checkInPlace(project, tie);
    if (here.state !== 'missing') return here;
    indexed ??= indexOf(project).snapshot(call);
    const snapshot = await indexed;
    const search = foundElsewhere(snapshot).get(tie) ?? findElsewhere(project, snapshot, tie);
    foundElsewhere(snapshot).set(tie, search);
    const piece = await search;
    const isSure = piece && (piece.symbol === tie.symbol || piece.substance().hash === tie.print?.hash);
    if (!isSure && (await mayBeUnparsed(project, tie))) return lastKnown(tie, 'unchecked');
    if (piece) return standingAt(tie, piece);
    return snapshot.pending.length > 0 ? here : lastKnown(tie, 'gone');
  };
}
