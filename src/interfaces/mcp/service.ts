// What one `serve` offers over any transport: its tools under the policy, and a project that is opened on first need.

import { estimateTokens } from '../../core/budget.ts';
import type { Call } from '../../core/call.ts';
import type { Approval, Asker, Caller, Permission } from '../../core/caller.ts';
import { LoreError } from '../../core/errors.ts';
import { type OptInTool, type Result, TOOL_SETS, type ToolSet } from '../../operations/operation.ts';
import { answerText, parseInput, perform } from '../../operations/perform.ts';
import { NAMED, type Named } from '../../operations/registry.ts';
import { readUserSettings } from '../../platform/config/settings.ts';
import { forgeRemote } from '../../platform/forge/remote.ts';
import { resolveRoot } from '../../platform/workspace/root.ts';
import { outlineOf, recordAction } from '../../project/policy/activity.ts';
import { type Policy, policyOf } from '../../project/policy/policy.ts';
import { oneVisibleLine } from '../../project/policy/visible.ts';
import { type OpenOptions, openProject, type Project } from '../../project/project.ts';
import { BUILT_IN, instructionsFor } from './instructions.ts';
import { isPermitted } from './tools.ts';

export interface ServeOptions extends OpenOptions {
  root?: string;
  /** Overrides `root`. It may change until the project is opened. */
  clientRoot?: { folder?: string };
  sets?: readonly ToolSet[];
  allowed?: readonly OptInTool[];
  permission?: Permission;
  approval?: Approval;
  /** Asks the user when the client cannot. A stdio server has none, since its input carries the protocol. */
  terminal?: Asker;
}

/** Who a request comes from, and what it may do. Without `name`, an MCP client's own is shown. */
export type Grant = Pick<Caller, 'id' | 'readOnly' | 'isRevoked'> & Pick<Call, 'connection'> & { name?: string };

export interface Service {
  /** Fails if the root or its settings cannot be used; each call then says why. */
  project(): Promise<Project>;
  /** The tools of the chosen sets, whatever the permission. */
  offered(): Promise<readonly Named[]>;
  /** The offered tools that this grant may call. */
  tools(grant: Grant): Promise<readonly Named[]>;
  /** Includes the repository's CONTEXT.md, if this grant may read. */
  instructions(grant: Grant): string;
  /**
   * Checks the permission and the input, runs the tool and records the action. `asker` is preferred to the terminal.
   */
  call(tool: Named, input: unknown, grant: Grant, call: Call, asker?: Asker): Promise<{ result: Result; text: string }>;
  close(): Promise<void>;
}

async function defaultSets(root: string | undefined): Promise<readonly ToolSet[]> {
  const hasForge = await (async () => forgeRemote(resolveRoot(root)))().catch(() => undefined);
  return TOOL_SETS.filter((set) => set !== 'work' || hasForge);
}

export function createService({
  root: namedRoot,
  clientRoot,
  sets,
  allowed = [],
  permission,
  approval,
  terminal,
  ...options
}: ServeOptions): Service {
  const root = (): string | undefined => (clientRoot ? clientRoot.folder : namedRoot);
  let opening: Promise<Project> | undefined;
  const project = (): Promise<Project> => {
    opening ??= openProject(root(), options);
    // The user may correct a settings file while the server runs.
    return opening.catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
  };
  // Started at once, so that git runs during the handshake.
  const offered = Promise.resolve(sets ?? defaultSets(root())).then((chosen) => {
    const all = [...chosen, ...allowed, ...(chosen.includes('change') ? ['edit'] : [])];
    return NAMED.filter(({ operation: { tool } }) => tool && all.includes(tool.set));
  });

  function accessOf(grant: Grant): Pick<Policy, 'reads' | 'writes'> {
    const readOnly = grant.readOnly || options.readOnly;
    try {
      return policyOf({ root: resolveRoot(root()), settings: readUserSettings() }, { permission, readOnly });
    } catch {
      // The tools are listed so that a call can say what is wrong with the settings.
      return { reads: permission !== 'write', writes: permission !== 'read' && !readOnly };
    }
  }

  async function tools(grant: Grant): Promise<readonly Named[]> {
    const access = accessOf(grant);
    return (await offered).filter((tool) => isPermitted(tool, access));
  }

  const call: Service['call'] = async (named, raw, { id, name = id, readOnly, isRevoked }, given, asker = terminal) => {
    const opened = await project();
    const caller = { id, name, readOnly: readOnly || options.readOnly, permission, approval, asker, isRevoked };
    const began = Date.now();
    const record = (text: string, error?: string): Promise<void> =>
      recordAction(opened, {
        time: new Date(began).toISOString(),
        via: given.via,
        client: oneVisibleLine(name, 80),
        tool: named.tool,
        input: outlineOf(raw),
        milliseconds: Date.now() - began,
        tokens: estimateTokens(text),
        ...(error && { error }),
      });
    try {
      const policy = policyOf(opened, caller);
      if (!isPermitted(named, policy)) {
        const [code, access] = policy.writes
          ? (['refused', 'write-only'] as const)
          : (['read-only', 'read-only'] as const);
        throw new LoreError(code, `${named.tool} is not permitted, since this access is ${access}. Ask the user.`);
      }
      const input = parseInput(named.operation, raw);
      const result = await perform(opened, named.operation, input, { ...given, caller });
      const text = answerText(named.operation, input, result);
      await record(text, named.operation.failed?.(result) ? 'failed' : undefined);
      return { result, text };
    } catch (error) {
      await record('', error instanceof LoreError ? error.code : 'failed');
      throw error;
    }
  };

  return {
    project,
    offered: () => offered,
    tools,
    instructions: (grant) => (accessOf(grant).reads ? instructionsFor(root()) : BUILT_IN),
    call,
    close: async () => (await opening?.catch(() => undefined))?.close(),
  };
}
