// Carries out `setup`: finds the clients, shows the changes, asks, and writes.
//
// clients.ts describes each client, and each file in steps/ adds one thing to it. plan.ts collects the changes in
// drafts (draft.ts, json-edit.ts, toml-edit.ts), and record.ts notes what `--remove` must undo. The folder also carries
// out `doctor`, `config` and `init`.

import type { Call } from '../../core/call.ts';
import { messageOf } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { count } from '../../core/phrases.ts';
import { forgeRemote } from '../../platform/forge/remote.ts';
import { tryGit } from '../../platform/git/git.ts';
import { isOnPath } from '../../platform/process/launch.ts';
import { refuseIfReadOnly } from '../../project/policy/authorise.ts';
import { canAsk, confirm } from '../../project/policy/confirm.ts';
import type { Project } from '../../project/project.ts';
import { readStore } from '../discussions/store.ts';
import type { ClientName } from './client-names.ts';
import { type Client, isInstalled, knownClients } from './clients.ts';
import { writeLauncher } from './launcher.ts';
import { applyPlan, cleanUpAfterKill, LEFT_ALONE, type Plan, planSetup } from './plan.ts';
import { type Change, renderChanges } from './render.ts';
import type { SetupOptions } from './step.ts';
import { hasProxyLogin } from './steps/server.ts';

export interface SetupRequest {
  client?: ClientName[];
  yes?: boolean;
  dryRun?: boolean;
  remove?: boolean;
  approval?: SetupOptions['approval'];
  capturePrompts?: boolean;
  skills?: 'yes' | 'no';
  editHook?: 'yes' | 'no';
  guardMain?: boolean;
}

export interface SetupResult {
  outcome: 'written' | 'unchanged' | 'previewed' | 'unconfirmed' | 'declined' | 'no-client';
  clients: ClientName[];
  changes: Change[];
  /** Whether the user has seen them in a question. */
  asked: boolean;
  /** What the user should know or do next. */
  advice: string[];
  /** Whether some file could not be used. */
  incomplete: boolean;
  gaps: Gap[];
}

const CAPTURE_QUESTION = 'Log your prompts on this machine, masked, so that `tasks` can show those behind an issue?';

const GUARD_QUESTION = 'Add git hooks that refuse commits and pushes to the main branch, except by `codelore release`?';

const labelsOf = (clients: readonly Client[]): string =>
  new Intl.ListFormat('en-GB').format(clients.map(({ label }) => label));

function leftToAsk({ changes }: Plan, clients: readonly Client[]): Client[] {
  return clients.filter(({ name }) =>
    changes.some(({ client, detail }) => client === name && /"--approval(?:","|=)never"/.test(detail ?? '')),
  );
}

function approvalAdvice(asking: readonly Client[]): string {
  return `In ${labelsOf(asking)} the client confirms each call itself, so approval is left to it and you are not asked twice. If you tell it to always allow a tool, nobody asks.`;
}

function adviceOn(plan: Plan, clients: readonly Client[], { root }: Project): string[] {
  if (plan.mode === 'remove' || plan.changes.length === 0) return [];
  const changed = clients.filter(({ name }) => plan.changes.some(({ client }) => client === name));
  const [asking, named] = [leftToAsk(plan, clients), changed.filter((client) => client.root === 'named')];
  return [
    asking.length > 0 && `${approvalAdvice(asking)} With --approval codelore, codelore asks too.`,
    named.length > 0 && `In ${labelsOf(named)} the server answers for ${root}. Run setup in another project to switch.`,
    ...changed.map(({ note }) => note),
    hasProxyLogin() &&
      "Your proxy's address holds a login, so it is not written into the entries. Add it there if a client does not pass it on.",
    !isOnPath('codelore') &&
      'codelore is not on PATH. The tools work without that; the commands in the four lines do not.',
  ].filter((line) => typeof line === 'string');
}

async function offerSync(project: Project, asks: boolean, call: Call): Promise<Pick<SetupResult, 'advice' | 'gaps'>> {
  const remote = await forgeRemote(project.root, project.settings.forges);
  try {
    if (!remote || (await readStore(project, (store) => store.state('origin')))) return { advice: [], gaps: [] };
    const what = `the issues and pull requests of ${remote.host}/${remote.path}`;
    if (!asks || project.offline || !(await confirm(`Fetch ${what} now, so that \`why\` can quote them?`, call)))
      return { advice: [`Next: \`codelore sync\` fetches ${what}.`], gaps: [] };
    const { discussions, gaps } = await (await import('../discussions/sync.ts')).syncDiscussions(project, {}, call);
    return { advice: [`Synced ${count(discussions, 'discussion')}.`], gaps };
  } catch (error) {
    return { advice: [], gaps: [{ code: 'never-synced', message: `The first sync did not run: ${messageOf(error)}` }] };
  }
}

export async function setUp(project: Project, request: SetupRequest, call: Call): Promise<SetupResult> {
  const { client: named, yes, dryRun, remove = false, approval } = request;
  if (!dryRun) {
    refuseIfReadOnly(project, call, 'Setting up clients');
    cleanUpAfterKill();
  }
  const clients = knownClients().filter((client) =>
    named?.length ? named.includes(client.name) : remove || isInstalled(client),
  );
  const mode = remove ? 'remove' : 'add';
  const hasForge = !!(await forgeRemote(project.root, project.settings.forges));
  const skills = request.skills ? request.skills === 'yes' : hasForge;
  const hooksPath = (await tryGit(project.root, ['config', '--path', 'core.hooksPath']).catch(() => undefined))?.stdout
    .toString()
    .trim();
  const options: SetupOptions = {
    mode,
    approval,
    skills,
    capturePrompts: request.capturePrompts,
    editHook: request.editHook !== 'no',
    guardMain: request.guardMain,
    hooksPath,
  };
  let plan = planSetup(project, clients, options);
  const result = (outcome: SetupResult['outcome']): SetupResult => ({
    outcome,
    clients: clients.map(({ name }) => name),
    changes: plan.changes,
    asked: !yes && !dryRun && canAsk(call),
    advice: adviceOn(plan, clients, project),
    incomplete: plan.gaps.some(({ code }) => code === LEFT_ALONE),
    gaps: plan.gaps,
  });
  if (clients.length === 0) return result('no-client');
  const isNeeded = plan.changes.length > 0;
  if (isNeeded && dryRun) return result('previewed');
  if (isNeeded && !yes) {
    if (!canAsk(call)) return result('unconfirmed');
    const asking = approval ? [] : leftToAsk(plan, clients);
    if (asking.length > 0 && !(await confirm('Leave approval to the client?', call, approvalAdvice(asking))))
      options.approval = 'codelore';
    const wouldAdd = (more: Partial<SetupOptions>): boolean =>
      planSetup(project, clients, { ...options, ...more }).changes.length >
      planSetup(project, clients, options).changes.length;
    if (hasForge && wouldAdd({ capturePrompts: true }))
      options.capturePrompts = await confirm(CAPTURE_QUESTION, call, '', false);
    if (skills && wouldAdd({ guardMain: true })) options.guardMain = await confirm(GUARD_QUESTION, call, '', false);
    plan = planSetup(project, clients, options);
    if (!(await confirm('Make these changes?', call, renderChanges(plan.changes, remove)))) return result('declined');
  }
  if (isNeeded) plan = await applyPlan(project, plan, call);
  else if (!remove && !dryRun) writeLauncher();
  const done = result(isNeeded && plan.changes.length > 0 ? 'written' : 'unchanged');
  if (remove || dryRun) return done;
  const sync = await offerSync(project, !yes && canAsk(call), call);
  return { ...done, advice: [...done.advice, ...sync.advice], gaps: [...done.gaps, ...sync.gaps] };
}
