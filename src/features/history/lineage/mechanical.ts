// Decides whether a commit changed what a line means, or only its formatting or position.
import { subjectOf } from '../commits.ts';
import type { Changes, Predecessor } from './predecessor.ts';
import { isWord, tokensOf } from './tokens.ts';

export type Mechanical = 'reformatted' | 'moved' | 'renamed' | 'commented' | 'tidied' | 'listed';

/** Matches subjects that announce reformatting, renaming or moving. */
const STYLE =
  /\b(?:re-?format\w*|format(?:ting|ted|ter)?|fmt|gofmt|rustfmt|prettier|black|ruff|biome|isort|pyupgrade|2to3|flake8|pep ?8|\w*lint\w*|clippy|style|whitespace|indent\w*|quotes|typos?|spelling|f-strings?|typ(?:e hints?|ing)|annotations|renam\w+|mov(?:e[sd]?|ing)|re-?organi[sz]\w+|restructur\w+|split)\b/i;
const REFACTORING = /\b(?:refactor\w*|clean(?:ed)?[ -]?up|tidy|simplif\w+|extract\w*)\b/i;
const BEHAVIOUR = /^(?:feat|perf|fix(?=[(:!]))|^\w+(?:\([^)]*\))?!:/i;
/** A commit that only tidies changes none of these tokens. */
const CHANGES_MEANING = /^(?:\d.*|true|false|not|and|or|await|!|[<>]=|[=!]=+|&&|\|\||\?\?)$/i;
const DECLARES = /^(?:def|class|function|func|fn|const|let|var|type|interface|struct|enum|trait|as)$/;
const TRAILING_COMMENT = /(?<=\S)\s+(?:#|\/\/)\s[^"'`]*$/;
const isBracket = (token: string): boolean => /^[(){}]$/.test(token);

/** Counts the lines in which the diff replaces one name with another, and says whether it declares that name. */
function substitution({ hunks }: Changes, from: string, to: string): { lines: number; declared: boolean } {
  const holding = (side: 'old' | 'now', name: string): string[][] =>
    hunks
      .flatMap((hunk) => hunk[side].texts.filter((text) => text.includes(name)))
      .slice(0, 2000)
      .map(tokensOf)
      .filter((tokens) => tokens.includes(name));
  const [lost, gained] = [holding('old', from), holding('now', to)];
  const declares = (lines: string[][], name: string): boolean =>
    lines.some(
      (tokens) => DECLARES.test(tokens[tokens.indexOf(name) - 1] ?? '') || (tokens[0] === name && tokens[1] === '='),
    );
  const lines = Math.min(lost.length - holding('now', from).length, gained.length - holding('old', to).length);
  return { lines, declared: declares(lost, from) && declares(gained, to) };
}

function isRename(
  changes: Changes,
  { removed, added }: Predecessor,
  announced: boolean,
  refactoring: boolean,
): boolean {
  const [from, to] = [removed.filter((token) => !isBracket(token)), added.filter((token) => !isBracket(token))];
  if (from.length === 0 || from.length !== to.length || from.length > 6) return false;
  return from.every((name, index) => {
    const other = to[index] ?? '';
    if (![name, other].every((token) => isWord(token) && !CHANGES_MEANING.test(token))) return false;
    const { lines, declared } = substitution(changes, name, other);
    return declared ? lines >= (announced || refactoring ? 1 : 2) : announced && lines >= 2;
  });
}

function announces(message: string, words: RegExp): boolean {
  const subject = subjectOf({ message }).slice(0, 300);
  return words.test(subject) && !BEHAVIOUR.test(subject);
}

export function announcesStyle(message: string): boolean {
  return announces(message, STYLE);
}

/** Returns undefined if the meaning may have changed. `listed` says that `.git-blame-ignore-revs` names the commit. */
export function mechanicalKind(
  changes: Changes,
  found: Predecessor,
  message: string,
  listed: boolean,
): Mechanical | undefined {
  const differing = [...found.removed, ...found.added];
  const placed = found.moved ? 'moved' : 'reformatted';
  const [style, refactoring] = [announces(message, STYLE), announces(message, REFACTORING)];
  // "Move the check before the write" changes the order of execution, so it is not a mechanical move.
  const meansOrder =
    !listed && (/^[^\n]*\b(?:before|after|earlier|later|first|last)\b/i.test(message) || !(style || refactoring));
  if (differing.length === 0) return found.reordered && meansOrder ? undefined : placed;
  if (listed) return 'listed';
  // Brackets can change precedence, so they count as layout only where the commit says so or they just wrap the line.
  const wraps = /[({]$|^\s*[)}]/.test(found.after) !== /[({]$|^\s*[)}]/.test(found.before) && differing.length === 1;
  if (differing.every(isBracket) && (style || refactoring || wraps)) return placed;
  if (style && differing.every((token) => token === '"')) return placed;
  const code = (line: string): string => tokensOf(line.slice(0, 600).replace(TRAILING_COMMENT, '')).join(' ');
  if (code(found.before) === code(found.after) && found.after.length < 600) return 'commented';
  // A fix or feature that swaps one name for another usually calls something different, so it is not a rename.
  const swaps = !style && /^(?:feat|fix|perf|use|switch|replace)\b(?![^\n]*renam)/i.test(message);
  if (!swaps && isRename(changes, found, style, refactoring)) return 'renamed';
  const isBulkChange = changes.files.length >= 3 || changes.hunks.length >= 8 || found.moved;
  if (!isBulkChange || differing.some((token) => CHANGES_MEANING.test(token))) return undefined;
  return (style && found.similarity >= 0.55) || (refactoring && found.similarity >= 0.8) ? 'tidied' : undefined;
}
