// The answers of the `git` operation as text.
import type { Budget } from '../../core/budget.ts';
import { numbered, quoted } from '../../core/listing.ts';
import { offsetOf, renderPage } from '../../core/pages.ts';
import { clip } from '../../core/text.ts';
import type { Branch } from '../../platform/git/branches.ts';
import type { ChangedPath, WorkingStatus } from '../../platform/git/status.ts';
import type { Commit } from './commits.ts';
import { commitHeading, diffLines } from './diff-text.ts';
import type { GitRequest, GitResult } from './git-result.ts';

const subject = (message: string): string => quoted(clip(message.split(/[\r\n]/, 1)[0] ?? '', 120));
const commitLine = ({ ref, date, author, message }: Commit): string => `${ref}  ${date} ${author}  ${subject(message)}`;

function position({ branch, head, upstream }: WorkingStatus): string {
  const at = head ? `at commit:${head.slice(0, 10)}` : 'with no commits yet';
  const against = upstream ? `, ${upstream.ahead} ahead of and ${upstream.behind} behind ${upstream.name}` : '';
  return `${branch ? `On ${branch}` : 'Detached'} ${at}${against}`;
}

function changeLine({ path, oldPath, staged, unstaged, untracked, conflicted }: ChangedPath): string {
  const states = [staged && `${staged} (staged)`, unstaged, untracked && 'untracked', conflicted && 'CONFLICT'];
  return `${states.filter(Boolean).join(', ')}  ${oldPath ? `${oldPath} -> ` : ''}${path}`;
}

function branchLine({ name, current, commit, date, upstream, track, subject: text }: Branch): string {
  const tracking = upstream ? `  [${upstream}${track ? `: ${track}` : ''}]` : '';
  return `${current ? '* ' : ''}${name}  commit:${commit}  ${date}${tracking}  ${subject(text)}`;
}

/** The cursor of a diff counts lines. */
function pagedLines(lines: readonly string[], cursor: string | undefined, budget: Budget): string {
  const offset = offsetOf(cursor);
  const shown = lines.slice(offset, offset + budget.tokens).map((line) => clip(line, 1000));
  return renderPage(shown, { offset, total: lines.length }, budget, 'line');
}

export function renderGit(result: GitResult, { cursor }: GitRequest, budget: Budget): string {
  const under = (heading: string, body: () => string): string => {
    budget.charge(heading);
    return `${heading}\n${body()}`;
  };
  switch (result.action) {
    case 'status':
      return under(position(result), () =>
        result.total === 0 ? 'No changes.' : renderPage(result.changes.map(changeLine), result, budget, 'change'),
      );
    case 'log':
      return result.total === 0 ? 'No commits.' : renderPage(result.commits.map(commitLine), result, budget, 'commit');
    case 'diff':
      return result.files.length === 0 ? 'No changes.' : pagedLines(diffLines(result.files), cursor, budget);
    case 'show': {
      const { commit, files } = result;
      const lines = [`${commit.ref}  ${commitHeading(commit)}`].concat(
        quoted(commit.message).split('\n'),
        '',
        files ? diffLines(files) : [],
      );
      return pagedLines(lines, cursor, budget);
    }
    case 'blame': {
      const unnamed = new Map(result.commits.map((commit) => [commit.ref, commitLine(commit)]));
      const blocks = result.lines.map(({ line, text, ref }, index) => {
        if (index > 0 && result.lines[index - 1]?.ref === ref) return numbered(line, text);
        const heading = ref ? (unnamed.get(ref) ?? ref) : 'uncommitted';
        unnamed.delete(ref ?? '');
        return `${heading}\n${numbered(line, text)}`;
      });
      return under(result.path, () =>
        result.total === 0 ? 'The file is empty.' : renderPage(blocks, result, budget, 'line'),
      );
    }
    case 'branches':
      return result.total === 0
        ? 'No branches.'
        : renderPage(result.branches.map(branchLine), result, budget, 'branch', 'branches');
  }
}
