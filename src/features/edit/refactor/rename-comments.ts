// Decides which occurrences in code comments certainly refer to the definition.
import type { ExplainedOccurrence } from '../../../engine/graph/account.ts';
import { containerOf } from '../../../engine/graph/hierarchy.ts';
import { contextOf } from '../../../engine/graph/line-context.ts';
import { canSee, isDistinctive } from '../../../engine/graph/visibility.ts';
import { WORD_ROLE } from '../../../engine/indexer/word-roles.ts';
import { isMember } from './family.ts';
import type { Renaming } from './rename-uses.ts';

/** The start of a link in Javadoc, JSDoc, Sphinx, rustdoc or Go's doc comments. */
const LINK_START = /(?:\{@link(?:plain|code)? +|@(?:see|throws|exception) +|:\w+:`[~!]?|(?<!\w)\[`?)[\w.:#]*$/;
/** The types in JSDoc's braces. */
const TYPE_START = /@(?!link|code)\w+ *\{[^}]*$/;
const COMMENT_START = /^\s*(?:\/\/+|\/?\*+|#+) *(?:An? )?$/;
const MEANS_OTHERS = new Set(['other-definition', 'library', 'local', 'key', 'other-code']);

export function commentMatcher(
  { graph, family, target, from }: Renaming,
  all: readonly ExplainedOccurrence[],
): (occurrence: ExplainedOccurrence) => boolean {
  const members = [...family];
  const hasNamesakes = all.some(({ kind }) => MEANS_OTHERS.has(kind));
  const holders = new Set(members.map((member) => containerOf(graph, member)?.definition.name));
  const users = new Set(
    all.filter(({ kind, edge }) => kind === 'definition' || (edge && kind !== 'possible')).map(({ file }) => file),
  );
  return (occurrence) => {
    const { file, line, role } = occurrence;
    const { before, after } = contextOf(occurrence);
    const isInLongerName =
      /[-/$@]$/.test(before) || /^(?:[-/$]\w|\$|\.(?:html?|\w{1,4}["'`]))/.test(after) || /:\/\/\S*$/.test(before);
    if (role !== WORD_ROLE.comment || isInLongerName || /@param +(?:\{.*\} *)?$/.test(before)) return false;
    if (!members.some((member) => canSee(graph, file, member))) return false;
    if (!hasNamesakes && isDistinctive(from)) return true;
    const qualifier = /(\w+)(?:\.|::|#)$/.exec(before)?.[1];
    if (qualifier && isMember(target)) return holders.has(qualifier);
    const isLink = LINK_START.test(before) || (!isMember(target) && TYPE_START.test(before));
    const own = members.filter((member) => member.file === file);
    const opensOwnComment =
      own.some(({ definition }) => definition.startLine === line && line < definition.line) &&
      COMMENT_START.test(before);
    // A common word is assumed to be the name only at the start of the definition's own doc comment.
    if (opensOwnComment && (isDistinctive(from) || /^\s*\/\/ /.test(before))) return true;
    return isLink && (isMember(target) ? own.length > 0 : !hasNamesakes || (!qualifier && users.has(file)));
  };
}
