// Whether the checkout may be released. A gate that does not apply is skipped; one that cannot be checked is red.

import type { Call } from '../../../core/call.ts';
import { LoreError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/gaps.ts';
import { count, someOf } from '../../../core/phrases.ts';
import { forgeRemote } from '../../../platform/forge/remote.ts';
import type { Tracker } from '../../../platform/forge/tracker.ts';
import { gitRefusal } from '../../../platform/git/repository.ts';
import { statusWithSubmodules } from '../../../platform/git/submodules.ts';
import { readProjectSettings } from '../../../platform/workspace/access.ts';
import { oneVisibleLine } from '../../../project/policy/visible.ts';
import type { Project } from '../../../project/project.ts';
import { endingOf } from '../../run/render.ts';
import { run } from '../../run/run.ts';
import { openTracker } from '../forge.ts';
import { blocksRelease } from '../labels.ts';
import { lastScore } from '../score.ts';
import { committedSecrets } from './committed-secrets.ts';
import type { GatesResult, Verdict } from './result.ts';

const ALL_TESTS = { tests: 'all', timeout: 3600 } as const;

const judged = (isGreen: boolean, detail: string): Verdict => ({ state: isGreen ? 'green' : 'red', detail });
const skipped = (detail: string): Verdict => ({ state: 'skipped', detail });

function withoutGit(root: string): Verdict {
  const refusal = gitRefusal(root);
  return refusal ? judged(false, `cannot be checked: ${refusal}`) : skipped('not in git');
}

/** Says which blocking bugs are open, if any is. */
export async function blockingBugs(tracker: Tracker): Promise<string | undefined> {
  const bugs = (await tracker.openIssues()).filter(blocksRelease).map(({ number }) => `issue:${number}`);
  return bugs.length > 0 ? `open and blocking: ${someOf(bugs, 10)}` : undefined;
}

export async function checkGates(project: Project, call: Call): Promise<GatesResult> {
  const { root, repository, settings } = project;
  const gaps: Gap[] = [];
  const remote = await forgeRemote(root, settings.forges);
  let tracker: Tracker | undefined;
  const onForge = (check: (tracker: Tracker) => Promise<Verdict>) => async (): Promise<Verdict> => {
    if (!remote) return skipped('neither origin nor upstream is on GitHub or GitLab; "forges" names a self-hosted one');
    tracker ??= await openTracker(project, remote, call);
    return check(tracker);
  };
  // The tests come first: they take longest, and may leave files behind.
  const checks: Record<string, () => Promise<Verdict>> = {
    async tests() {
      const { ok, runs } = await run(project, ALL_TESTS, call);
      const failed = runs.flatMap(({ tests }) => tests?.failures.map(({ name }) => name) ?? []);
      const endings = runs.map((one) => `${one.line}: ${endingOf(one)}`);
      return judged(ok, [...endings, ...(failed.length > 0 ? [someOf(failed)] : [])].join('; '));
    },
    async clean() {
      if (!repository) return withoutGit(root);
      const { changes } = await statusWithSubmodules(repository.top, repository.top, call.signal);
      const detail =
        changes.length > 0 ? `${count(changes.length, 'uncommitted file')}; see git status` : 'all is committed';
      return judged(changes.length === 0, detail);
    },
    async secrets() {
      if (!repository) return withoutGit(root);
      const places = await committedSecrets(project, call, gaps);
      const next = 'Revoke and remove real ones; list files with made-up ones in release.sampleSecrets';
      return judged(places.length === 0, places.length > 0 ? `${someOf(places, 5)}. ${next}` : 'none is committed');
    },
    bugs: onForge(async (forge) => {
      const bugs = await blockingBugs(forge);
      return judged(!bugs, bugs ?? 'no blocking bug is open');
    }),
    usability: onForge(async (forge) => {
      const [last, least] = [await lastScore(forge), readProjectSettings(root).release.minScore];
      if (!last) return skipped('no score yet');
      return judged(last.score >= least, `${last.score} on ${last.date}; ${least} is needed`);
    }),
  };
  const gates: GatesResult['gates'] = [];
  for (const [name, check] of Object.entries(checks)) {
    const { state, detail } = await check().catch((error: unknown) => {
      if (!(error instanceof LoreError) || error.code === 'approval-needed' || call.signal.aborted) throw error;
      return judged(false, `cannot be checked: ${error.message}`);
    });
    gates.push({ name, state, detail: oneVisibleLine(detail, 600) });
  }
  return { ready: gates.every(({ state }) => state !== 'red'), gates, gaps };
}
