// The programs of all ecosystems: which may run, where a project installs them, and what their output says.
import { projectEnvironment, variablesMatching } from '../platform/process/environment.ts';
import type { ProgramRule } from './program-rule.ts';
import { ECOSYSTEMS } from './registry.ts';
import type { FindPath, TestReport } from './test-report.ts';

const RULES = new Map(ECOSYSTEMS.flatMap(({ programs = {} }) => Object.entries(programs)));
export const TOOL_FOLDERS = ECOSYSTEMS.flatMap(({ toolFolders = [] }) => toolFolders);

/** Variables that only choose a mode, a place or a value. Those that load code or name programs are not among them. */
const PLAIN_VARIABLE =
  /^(?:CI|TZ|LANG|LC_ALL|DEBUG|PORT|HOST|(?:NO|FORCE)_COLOR|LOG_LEVEL|(?:APP|TEST)_\w+|TESTING|(?:DATABASE|REDIS|BASE)_URL|DB_\w+)=/;
const WIDEST_LINE = 1000;

/** A program with a version in its name, or named by the project's own copy, follows the rule of the plain name. */
export function plainName(program: string): string {
  const path = program.replace(/^\.\/(?=.*\/)/, '');
  const folder = TOOL_FOLDERS.find((known) => path.startsWith(`${known}/`) && /^\w/.test(path.slice(known.length + 1)));
  const name = path.slice(folder ? folder.length + 1 : 0).replace(/\.(?:exe|cmd|bat)$/i, '');
  return [...RULES].find(([, { alsoNamed }]) => alsoNamed?.test(name))?.[0] ?? name;
}

/** Looks up the rule by the program's plain name, whatever folder the program is in. */
export const ruleNamed = (program: string): ProgramRule | undefined => RULES.get(plainName(program));

/**
 * Returns undefined for a program that is not listed. A project may supply its own copy of a tool, but not of a package
 * manager.
 */
export function ruleOf(program: string): ProgramRule | undefined {
  const rule = ruleNamed(program);
  return !program.includes('/') || plainName(program).includes('/') || rule?.local ? rule : undefined;
}

export function isSettable(name: string, value: string): boolean {
  const patterns = [PLAIN_VARIABLE, ...ECOSYSTEMS.flatMap(({ settableVariables }) => settableVariables ?? [])];
  return patterns.some((pattern) => pattern.test(`${name}=${value}`));
}

/** The names of the user's variables that toolchains need. */
export const toolchainVariables = (): string[] =>
  variablesMatching(ECOSYSTEMS.flatMap(({ inheritedVariables }) => inheritedVariables ?? []));

/** The environment for a project's programs. `passed` names further variables, and `first` folders to put before PATH. */
export function toolchainEnvironment(passed: readonly string[] = [], first: readonly string[] = []): NodeJS.ProcessEnv {
  const fixed = Object.fromEntries(ECOSYSTEMS.flatMap(({ environment = {} }) => Object.entries(environment)));
  return { ...fixed, ...projectEnvironment([...toolchainVariables(), ...passed], first) };
}

/** `folders` are the working folder and those above it. */
export const pathEntries = (folders: readonly string[]): string[] =>
  ECOSYSTEMS.flatMap((ecosystem) => ecosystem.pathEntries?.(folders) ?? []);

/** Reads what test runners print by default, so it also works behind a script or a task runner. */
export function readTestReport(output: string, find: FindPath): TestReport | undefined {
  const lines = output.split('\n').map((line) => line.slice(0, WIDEST_LINE));
  const reports = ECOSYSTEMS.flatMap(({ testReports = [] }) => testReports.flatMap((read) => read(lines, find) ?? []));
  if (reports.length === 0) return undefined;
  // One script may start several runners.
  return reports.reduce((all, one) => ({
    passed: all.passed + one.passed,
    failed: all.failed + one.failed,
    unit: all.unit,
    failures: [...all.failures, ...one.failures],
  }));
}

/** Whether a launcher's argument is a script for an interpreter, and not the name of a program. */
export function isLaunchedFile(word: string): boolean {
  return ECOSYSTEMS.some(({ programs = {} }) =>
    Object.values(programs).some(({ interpreter }) => interpreter?.launchedFiles?.test(word)),
  );
}
