// The point in history that a question is about: now, a date or a revision.
import { LoreError } from '../../core/errors.ts';
import { git } from '../../platform/git/git.ts';
import { resolveCommit } from '../../platform/git/repository.ts';
import type { Project } from '../../project/project.ts';
import { headOf } from './checkout.ts';

export interface AsOf {
  /** Absent outside git, and before the first commit. */
  commit?: string;
  /** Absent if the question is about the present. */
  until?: Date;
}

/** Parses a date. A bare year, month or day means its last second, in UTC. */
function endOf(text: string): Date | undefined {
  const [, year, month, day, time] = /^(\d{4})(?:-(\d\d)(?:-(\d\d)([T ]\d.*)?)?)?$/.exec(text) ?? [];
  if (!year) return undefined;
  const first = `${year}-${month ?? '01'}-${day ?? '01'}`;
  const end = new Date(time ? `${first}T${time.slice(1)}${/z$|[+-]/i.test(time) ? '' : 'Z'}` : first);
  if (Number.isNaN(end.getTime()) || !new Date(first).toISOString().startsWith(first))
    throw new LoreError('invalid-input', `asOf: ${text} is not a date. Write it as 2024-03-31.`);
  if (time) return end;
  const [years, months, days] = [Number(!month), Number(!!month && !day), Number(!!day)];
  return new Date(Date.UTC(end.getUTCFullYear() + years, end.getUTCMonth() + months, end.getUTCDate() + days) - 1000);
}

export async function resolveAsOf(project: Project, asOf: string | undefined, signal: AbortSignal): Promise<AsOf> {
  const { root } = project;
  if (asOf === undefined) return { commit: await headOf(project) };
  const until = endOf(asOf);
  if (!until) {
    const commit = await resolveCommit(root, asOf.replace(/^commit:/, '')).catch(() => {
      throw new LoreError(
        'bad-revision',
        `asOf: "${asOf}" is neither a date such as 2024-03-31 nor a tag, branch or commit.`,
      );
    });
    const seconds = await git(root, ['rev-list', '--timestamp', '-1', commit, '--'], { signal });
    return { commit, until: new Date(Number.parseInt(seconds.toString(), 10) * 1000) };
  }
  const head = await headOf(project);
  if (!head) return { until };
  // Only first parents are followed, so that a branch counts from the day it was merged.
  const before = `--min-age=${Math.max(0, Math.floor(until.getTime() / 1000))}`;
  const commit = (await git(root, ['rev-list', '-1', '--first-parent', before, head, '--'], { signal }))
    .toString()
    .trim();
  return { commit: commit || undefined, until };
}
