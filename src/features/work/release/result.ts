// The results of `gates` and `release`, and their rendering.
import type { Budget } from '../../../core/budget.ts';
import type { Gap } from '../../../core/gaps.ts';
import { quoted } from '../../../core/listing.ts';

export interface Verdict {
  state: 'green' | 'red' | 'skipped';
  detail: string;
}

export interface GatesResult {
  ready: boolean;
  gates: (Verdict & { name: string })[];
  gaps: Gap[];
}

export interface ReleaseResult extends Omit<GatesResult, 'ready'> {
  /** `resumed` finished a release whose tag an earlier run had pushed. After `pull-request`, nothing is tagged yet. */
  outcome: 'released' | 'resumed' | 'pull-request' | 'previewed' | 'blocked' | 'nothing-new';
  tag?: string;
  /** What was done, or would be. */
  steps: string[];
  notes?: string;
  url?: string;
  /** After `released`: the branch that is still checked out, and that lacks the release's own commits. */
  checkout?: string;
}

const gateLines = ({ gates }: Pick<GatesResult, 'gates'>): string[] =>
  gates.map(({ state, name, detail }) => `${state.padEnd(7)} ${name}: ${detail}`);

export function renderGates(result: GatesResult): string {
  return [...gateLines(result), result.ready ? 'Ready to release.' : 'Not ready to release.'].join('\n');
}

export function renderRelease(result: ReleaseResult, _input: unknown, budget: Budget): string {
  const { outcome, tag, steps, notes, url, checkout } = result;
  const verdict = {
    released: `Released ${tag}.`,
    resumed: `Finished the release ${tag}, which an earlier run began.`,
    'pull-request': `${tag} is not released yet, since the main branch takes only pull requests. Once this one is merged, run release with version ${tag} before you commit more:`,
    previewed: `Would release ${tag}. Nothing was changed (--dry-run).`,
    blocked: 'Nothing was released, since a gate is red. Fix what it names, then release again.',
    'nothing-new': `Nothing is new since ${tag}.`,
  };
  const head = [
    ...gateLines(result),
    [verdict[outcome], url].filter(Boolean).join(' '),
    ...steps.map((step) => `- ${step}`),
    ...(checkout
      ? [
          `The checkout stays on ${checkout}, which is now behind the main branch. Work can go on there as it is; \`git merge ${tag}\` would catch up.`,
        ]
      : []),
  ];
  budget.charge([...head, '... 1000 more lines of notes; --json has all'].join('\n'));
  const lines = notes ? quoted(notes).split('\n') : [];
  const shown = budget.take(lines);
  const left = lines.length - shown.length;
  return [...head, ...shown, ...(left > 0 ? [`... ${left} more lines of notes; --json has all`] : [])].join('\n');
}
