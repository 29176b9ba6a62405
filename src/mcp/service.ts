// What one `serve` offers: its tools, and a project that is opened on first need.
import { type Allowance, TOOL_SETS, type ToolSet } from '../operations/operation.ts';
import { NAMED } from '../operations/registry.ts';
import { type OpenOptions, openProject, type Project } from '../project/project.ts';
import type { Service } from './server.ts';

export interface ServeOptions extends OpenOptions {
  root?: string;
  sets?: readonly ToolSet[];
  allowed?: readonly Allowance[];
}

export function createService({
  root,
  sets = TOOL_SETS,
  allowed = [],
  ...options
}: ServeOptions): Service & { close(): Promise<void> } {
  let opening: Promise<Project> | undefined;
  const project = (): Promise<Project> => {
    opening ??= openProject(root, options);
    // The user may correct a settings file while the server runs.
    return opening.catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
  };
  const tools = NAMED.filter(({ operation: { tool } }) => tool && [...sets, ...allowed].includes(tool.set));
  return { tools, project, close: async () => (await opening?.catch(() => undefined))?.close() };
}
