// An operation is defined once. Its MCP tool, command and library method all derive from the definition.
import type { z } from 'zod';
import type { Budget } from '../core/budget.ts';
import type { Call } from '../core/call.ts';
import type { Gap } from '../core/gaps.ts';
import type { Project } from '../project/project.ts';

/** `change` includes `edit`, which is a separate set for clients that run commands themselves. */
export const TOOL_SETS = ['know', 'edit', 'change', 'work'] as const;

export const OPT_IN_TOOLS = ['sync', 'enrich', 'release'] as const;

export type OptInTool = (typeof OPT_IN_TOOLS)[number];
export type ToolSet = (typeof TOOL_SETS)[number];

export interface Result {
  gaps: Gap[];
}

/** The tool list is in every agent's context, so a tool's descriptions are shorter than the command's help. */
interface Tool<Argument extends string> {
  /** A tool outside the usual sets is added by `serve --allow-<name>`. */
  set: ToolSet | OptInTool;
  description: string;
  /** The arguments in the tool's schema, each with its hint or an empty string. The others are still accepted. */
  arguments: Partial<Record<Argument | 'repository', string>>;
  /** A changing tool that also has reading actions, which work without write access. */
  alsoReads?: true;
  /** The tool may reach beyond this machine. */
  openWorld?: true;
  /** A changing tool that only adds data, and never overwrites or deletes any. */
  additive?: true;
}

export interface Operation<Schema extends z.ZodObject = z.ZodObject, Output extends Result = Result> {
  /** One sentence, for help and the reference page. */
  summary: string;
  /** Each field has a `describe`. */
  input: Schema;
  /** Fields that the command takes without a flag. The last may take several words. */
  positional?: readonly (keyof Schema['shape'] & string)[];
  examples?: readonly string[];
  /** Absent for maintenance, which only the command line and the library offer. */
  tool?: Tool<keyof Schema['shape'] & string>;
  /** `changes` if some call alters the repository, stored user data or a forge. The cache does not count. */
  effect: 'reads' | 'changes';
  /** Whether the command exits 1 although it has an answer to print, as after a failed check. */
  failed?(result: Output): boolean;
  /** Needs no project, so its command also works in the home folder. */
  rootless?: boolean;
  /** The default budget of the text answer, in tokens. */
  tokens?: number;
  /** Imports its feature when it is first called, so that start-up loads none. */
  run(project: Project, input: z.output<Schema>, call: Call): Promise<Output>;
  /** Gaps are added below the text. */
  render(result: Output, input: z.output<Schema>, budget: Budget): string;
}

export function defineOperation<Schema extends z.ZodObject, Output extends Result>(
  operation: Operation<Schema, Output>,
): Operation<Schema, Output> {
  return operation;
}
