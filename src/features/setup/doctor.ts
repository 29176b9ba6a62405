// Carries out `doctor`: each check, and the server as each installed client would start it.
import { isAbsolute, parse } from 'node:path';
import type { Call } from '../../core/call.ts';
import { messageOf } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { count } from '../../core/phrases.ts';
import { launchOf } from '../../platform/process/launch.ts';
import { bareEnvironment, probe } from '../../platform/process/probe.ts';
import { refuseIfReadOnly } from '../../project/policy/authorise.ts';
import type { Project } from '../../project/project.ts';
import { CHECKS, type Check, type Finding, ok, warning } from './checks.ts';
import { type Client, fileOf, isInstalled, knownClients, WORKSPACE_VARIABLE } from './clients.ts';
import { openDraft } from './draft.ts';
import { isLauncherStale } from './launcher.ts';
import { applyPlan, planSetup } from './plan.ts';
import { readEntry } from './steps/server.ts';

export interface Diagnosis {
  checks: { name: string; state: Finding['state']; message: string; fixable: boolean; fixed: boolean }[];
  gaps: Gap[];
}

const failed = (message: string, repair?: Finding['repair']): Finding => ({ state: 'failed', message, repair });

async function checkClient(client: Client, project: Project, call: Call): Promise<Finding> {
  const { root } = project;
  const entry = readEntry(client, openDraft(fileOf(client, root)));
  const plan = planSetup(project, [client], { mode: 'repair' });
  const repairAll = async (): Promise<void> => {
    const gap = (await applyPlan(project, plan, call)).gaps[0];
    if (gap) throw new Error(gap.message);
  };
  const repair = plan.changes.length > 0 || (entry && isLauncherStale()) ? repairAll : undefined;
  if (!entry && plan.changes.some(({ what }) => what === 'server entry'))
    return failed(`It reads ${client.file}, which lacks its entry.`, repair);
  if (!entry) return warning(`Installed, but not set up. Run \`codelore setup --client ${client.name}\`.`);
  if (entry.keys.enabled === false || entry.keys.disabled === true) return warning(`Turned off in ${client.file}.`);

  // Anyone may have written a repository's file, so the command there is compared and never run.
  const isUsers = isAbsolute(client.file);
  if (!isUsers && repair) return failed(`${client.file} does not start this installation.`, repair);
  const start = isUsers ? entry : launchOf('codelore', ['serve', root, '--tools', 'know']);
  const args = start.args.map((word) => (word === WORKSPACE_VARIABLE && client.root === 'variable' ? root : word));
  const launch = { command: start.command, args, env: { ...bareEnvironment(), ...start.env } };
  const cwd = client.root === 'cwd' ? root : parse(root).root;
  try {
    const { tools, milliseconds } = await probe(launch, { cwd, signal: call.signal, callsTool: true });
    const served = client.root === 'named' ? `, for ${args[args.indexOf('serve') + 1]}` : '';
    const started = `${count(tools.length, 'tool')} in ${milliseconds} ms${served}.`;
    const [gap] = plan.gaps;
    if (gap) return failed(`${started} ${gap.message}`, repair);
    const stale = [...new Set(plan.changes.map(({ what }) => `"${what}"`))].join(' and ');
    return stale ? warning(`${started} Not as this installation would write it: ${stale}.`, repair) : ok(started);
  } catch (error) {
    return failed(messageOf(error), repair);
  }
}

export async function diagnose(project: Project, { fix }: { fix?: boolean }, call: Call): Promise<Diagnosis> {
  if (fix) refuseIfReadOnly(project, call, 'Repairing');
  const clients = knownClients()
    .filter(isInstalled)
    .map((client): [string, Check] => [client.name, () => checkClient(client, project, call)]);
  const none: [string, Check] = ['clients', async () => warning('None found. See `codelore setup --help`.')];
  const all = [...Object.entries(CHECKS), ...(clients.length > 0 ? clients : [none])];
  const caught = (error: unknown): Finding => {
    call.signal.throwIfAborted();
    return failed(messageOf(error));
  };
  const checks: Diagnosis['checks'] = [];
  for (const [name, check] of all) {
    call.progress({ label: `Checking ${name}`, done: checks.length, total: all.length });
    const look = (): Promise<Finding> => check(project, call).catch(caught);
    const first = await look();
    const { state, message, repair } = fix && first.repair ? await first.repair().then(look, caught) : first;
    checks.push({ name, state, message, fixable: !!repair, fixed: state === 'ok' && first.state !== 'ok' });
  }
  return { checks, gaps: [] };
}
