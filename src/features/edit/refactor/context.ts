// `rename` and `move` change many files by what the graph knows, and list what they could not decide.
//
// Both work on the graph of the draft, so they see the changes before them. `source-text.ts` reads and rewrites a file.
// - `rename.ts` finds the definitions that change together (`family.ts`), classifies the occurrences of the name into
//   changes and doubts (`rename-uses.ts`, `rename-doubts.ts`, `rename-comments.ts`), refuses what is unsafe
//   (`rename-guards.ts`), and compares the graph before and after (`rename-check.ts`).
// - `library-dependencies.ts` finds where a library depends on a name: through a base (`library-members.ts`), or through a value
//   that is passed (`flows.ts`, `library-flows.ts`). `library-graph.ts` reads the installed source for it.
// - `rename-variable.ts` renames what `variables.ts` finds in a file's scopes, with `rename-arguments.ts` for callers.
// - `move.ts` has each language rewrite its imports, and `move-check.ts` finds what no longer leads where it did.
// - `leftovers.ts` keeps the places that were left, until the edit's final text is known.
import type { Call } from '../../../core/call.ts';
import { LoreError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { someOf } from '../../../core/phrases.ts';
import { type Graph, linkingOf } from '../../../engine/graph/graph.ts';
import { graphOf } from '../../../engine/graph/open.ts';
import type { IndexedFile, Snapshot } from '../../../engine/indexer/snapshot.ts';
import type { RefactorRules, RenameRules } from '../../../languages/refactor-rules.ts';
import { languageOf } from '../../../languages/registry.ts';
import { SKIP } from '../../../platform/workspace/tree.ts';
import { compare, editedFiles } from '../checks/comparison.ts';
import type { Draft } from '../draft.ts';
import type { Report } from './leftovers.ts';

export interface RefactorContext {
  draft: Draft;
  call: Call;
  snapshot: () => Promise<Snapshot>;
  gaps: Gap[];
  reports: Report[];
}

/** The fallback for a language without its own rules. A keyword as the new name is caught by the syntax check. */
const PLAIN_RULES: RenameRules = { isValidName: (name) => /^[$@]*[\p{ID_Start}_]\p{ID_Continue}*[?!]?$/u.test(name) };

export const rulesOf = async (file: IndexedFile): Promise<RefactorRules> =>
  (await linkingOf(file).refactorRules?.()) ?? { rename: PLAIN_RULES };

/** The graph of `base` with the draft's changes. */
export async function graphWith(draft: Draft, base: Snapshot): Promise<Graph> {
  const edited = await editedFiles(draft.project, draft.changes());
  return edited.length > 0 ? (await compare(draft.project, base, edited)).after : graphOf(draft.project, base);
}

/** `otherwise` completes the error message with what the caller can do while the index is incomplete. */
export async function draftedGraph({ draft, snapshot }: RefactorContext, otherwise = ''): Promise<Graph> {
  const base = await snapshot();
  if (base.pending.length === 0) return graphWith(draft, base);
  throw new LoreError(
    'indexing',
    `The index is still being built, so uses could be missed. Ask again shortly${otherwise}.`,
  );
}

/** Names the code that the graph lacks, such as a file that is too large. */
export function unreadCodeGaps({ snapshot }: Graph): Gap[] {
  const paths = snapshot.skipped.flatMap(({ path, reason }) =>
    reason !== SKIP.link && languageOf(path).linking ? path : [],
  );
  const message = `Not indexed, so not searched for uses: ${someOf(paths)}.`;
  return paths.length > 0 ? [{ code: 'not-searched', message }] : [];
}

/** Copies in the changes of a trial draft that was made on top of this one. */
export function adopt(draft: Draft, trial: Draft): void {
  const changes = trial.changes();
  for (const { path, movedFrom } of changes) if (movedFrom) draft.move(movedFrom, path);
  for (const { path, after } of changes) draft.set(path, after);
}
