// Looks for a memory's code when it is no longer under its name or in its file.

import { qualifiedName } from '../../core/definitions.ts';
import { indexOf } from '../../engine/indexer/index.ts';
import type { IndexedFile, Snapshot } from '../../engine/indexer/snapshot.ts';
import { definitionsNamed } from '../../engine/indexer/symbols.ts';
import { identifierTerm, postingsOf } from '../../engine/indexer/terms.ts';
import { readBlobs } from '../../platform/git/objects.ts';
import { objectType } from '../../platform/git/revisions.ts';
import { fileName } from '../../platform/workspace/paths.ts';
import type { Project } from '../../project/project.ts';
import { similarity } from './fingerprint.ts';
import type { CodeLink, Fingerprint } from './memory.ts';
import { folderPiece, type Piece, piecesOf, tryOpen } from './pieces.ts';

/** For one code link, this many files are parsed because of its name, and as many because of its words. */
const MAX_FILES = 8;
/** Code with fewer token runs than this resembles too much other code to be followed by similarity. */
const DISTINCTIVE = 16;

type Named = Pick<CodeLink, 'path' | 'symbol'>;

const lastName = ({ path, symbol }: Named): string => symbol?.split('.').at(-1) ?? fileName(path.replace(/\/$/, ''));

/** Code seldom moves far, whereas a generated or vendored copy of it is in another part of the tree. */
function nearness(from: string, to: string): number {
  const [a, b] = [from.split('/'), to.split('/')];
  const shared = a.findIndex((part, index) => part !== b[index]);
  return shared === 0 ? 0 : 0.1 + 0.01 * (shared < 0 ? a.length : shared);
}

/** A quick test on a file's text, which accepts every file that `likelyFiles` may choose. */
export function mayHaveMovedTo(codeLink: CodeLink, file: { path: string; hasWord(word: string): boolean }): boolean {
  const words = codeLink.print?.words;
  if (fileName(file.path) === fileName(codeLink.path)) return true;
  return (
    !!words &&
    ((!!codeLink.symbol && file.hasWord(lastName(codeLink))) || words.filter(file.hasWord).length * 2 > words.length)
  );
}

function likelyFiles(snapshot: Snapshot, codeLink: CodeLink, words: readonly string[]): string[] {
  const holders = words.map((word) => {
    const term = identifierTerm(word);
    return new Set(snapshot.files.filter(({ facts }) => postingsOf(facts.terms, term)));
  });
  const shared = (file: IndexedFile): number => holders.filter((files) => files.has(file)).length;
  const sameName = (file: IndexedFile): boolean => fileName(file.path) === fileName(codeLink.path);
  const best = (files: readonly IndexedFile[]): string[] =>
    [...new Set(files)]
      .map((file) => ({
        path: file.path,
        score: shared(file) + (sameName(file) ? 1.5 : 0) + nearness(codeLink.path, file.path),
      }))
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_FILES)
      .map(({ path }) => path);
  const namesakes = codeLink.symbol
    ? definitionsNamed(snapshot.files, lastName(codeLink)).map(({ file }) => file)
    : snapshot.files.filter(sameName);
  const alike = snapshot.files.filter((file) => shared(file) * 2 > words.length);
  return [...new Set([codeLink.path, ...best(namesakes), ...best(alike)])];
}

async function candidatesFor(
  project: Project,
  snapshot: Snapshot,
  codeLink: CodeLink,
  print: Fingerprint,
): Promise<Piece[]> {
  if (codeLink.path.endsWith('/')) {
    const paths = snapshot.files.map(({ path }) => path);
    const below = new Map<string, string[]>();
    for (const path of paths) {
      for (const { index } of path.matchAll(/\//g)) {
        const folder = path.slice(0, index + 1);
        if (!below.get(folder)?.push(path)) below.set(folder, [path]);
      }
    }
    return [...below].map(([folder, files]) => folderPiece(folder, files));
  }
  const candidates: Piece[][] = [];
  for (const path of likelyFiles(snapshot, codeLink, print.words)) {
    const file = await tryOpen(project, path);
    if (typeof file !== 'object' || 'folder' in file) continue;
    const { whole, definitions } = await piecesOf(project, file);
    candidates.push(codeLink.symbol ? definitions : [whole]);
  }
  return candidates.flat();
}

/** The more of its name and place a candidate has kept, the less of its code it needs to have kept. */
function similarityNeeded(codeLink: CodeLink, print: Fingerprint, piece: Piece): number {
  const inSameFile = fileName(piece.path) === fileName(codeLink.path);
  if (codeLink.symbol && piece.symbol === codeLink.symbol) return inSameFile ? 0 : 0.2;
  if (lastName(piece) === lastName(codeLink)) return 0.35;
  if (print.size < DISTINCTIVE && !codeLink.path.endsWith('/')) return 1;
  return inSameFile ? 0.55 : 0.7;
}

/** Similar code that already existed when the memory was saved is not the linked code's new place. */
async function existedThen(project: Project, commit: string | undefined, { path, symbol }: Named): Promise<boolean> {
  if (!commit || !project.repository || path.includes('\n')) return false;
  const object = `${commit}:${project.repository.prefix}${path}`;
  if (!symbol) return (await objectType(project.root, object)) !== undefined;
  const [bytes] = await readBlobs(project.root, [object]);
  const definitions = bytes ? (await indexOf(project).factsOf(path, bytes)).definitions : [];
  return definitions.some((definition) => qualifiedName(definitions, definition) === symbol);
}

export async function findElsewhere(
  project: Project,
  snapshot: Snapshot,
  codeLink: CodeLink,
): Promise<Piece | undefined> {
  const { print } = codeLink;
  if (!print) return undefined;
  const ranked = (await candidatesFor(project, snapshot, codeLink, print))
    .flatMap((piece) => {
      const [like, needed] = [similarity(print, piece.tokenSummary()), similarityNeeded(codeLink, print, piece)];
      return like < needed ? [] : [{ piece, score: like - needed / 2 + nearness(codeLink.path, piece.path) }];
    })
    .sort((a, b) => b.score - a.score);
  for (const { piece } of ranked.slice(0, MAX_FILES)) {
    if (!(await existedThen(project, codeLink.commit, piece))) return piece;
  }
  return undefined;
}
