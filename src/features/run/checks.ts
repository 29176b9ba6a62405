// Runs the type checks. One that finds errors runs again in a copy of the last commit, and only the errors that are
// not there too are reported.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Call } from '../../core/call.ts';
import { messageOf } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { someOf } from '../../core/phrases.ts';
import { readText } from '../../ecosystems/disk.ts';
import { isWithin } from '../../ecosystems/type-checker.ts';
import { objectId } from '../../platform/git/revisions.ts';
import { claimCacheFolder } from '../../platform/store/cache-folders.ts';
import { hiddenPaths } from '../../platform/workspace/access.ts';
import { copyCommitted } from '../../platform/workspace/committed-copy.ts';
import type { Project } from '../../project/project.ts';
import { execute } from './execute.ts';
import { type FoundError, newErrors } from './new-errors.ts';
import { type ChecksPlan, type PlannedCheck, uncheckedGap } from './plan-checks.ts';
import type { CommandRun, Outcome } from './result.ts';

interface Checked {
  check: PlannedCheck;
  run: CommandRun;
  lines: string[];
  errors: FoundError[];
  /** Whether the checker ran to its end, with or without finding errors. */
  hasWorked: boolean;
}

const WIDEST_LINE = 2000;

function errorsIn({ checker, folder, project }: PlannedCheck, root: string, lines: readonly string[]): FoundError[] {
  const sources = new Map<string, string[] | undefined>();
  const errors = new Map<string, FoundError>();
  for (const line of lines) {
    const found = checker.read(line.slice(0, WIDEST_LINE));
    if (!found) continue;
    const file = resolve(root, folder, found.path.startsWith('file://') ? fileURLToPath(found.path) : found.path);
    const path = relative(root, file).replaceAll(sep, '/');
    if (!sources.has(file)) sources.set(file, readText(file)?.split('\n'));
    const message = found.message.replaceAll(root + sep, '').replaceAll(project.root + sep, '');
    const text = sources.get(file)?.[found.line - 1]?.trim() ?? '';
    // Some tools print an error twice: in a summary, or for a package and again for its tests.
    errors.set(`${path}:${found.line}:${found.column} ${message}`, { ...found, path, message, text });
  }
  return [...errors.values()];
}

/** `root` is the project's root, or that of its copy. */
async function runCheck(check: PlannedCheck, root: string, deadline: number, call: Call): Promise<Checked> {
  const { project, cwd, line, args } = check;
  const isBaseline = root !== project.root;
  const name = createHash('sha256').update(`${cwd} ${line} ${isBaseline}`).digest('hex').slice(0, 16);
  const cache = join(claimCacheFolder(project.repository?.commonFolder ?? project.root), 'checks', name);
  const further = check.cacheArguments?.(cache, isBaseline) ?? [];
  if (further.length > 0) mkdirSync(cache, { recursive: true });
  const { run, output } = await execute(
    { ...check, args: [...args, ...further] },
    deadline,
    call,
    join(root, check.folder),
  );
  const lines = output.split('\n');
  const errors = errorsIn(check, root, lines);
  return { check, run, lines, errors, hasWorked: !run.timedOut && (run.status === 0 || errors.length > 0) };
}

/** The errors of the same checks at the last commit, or the reason why they are not known. */
async function errorsBefore(
  project: Project,
  checks: readonly PlannedCheck[],
  deadline: number,
  call: Call,
): Promise<Map<PlannedCheck, FoundError[] | string>> {
  const { root, repository } = project;
  const before = new Map<PlannedCheck, FoundError[] | string>();
  if (checks.length === 0 || !repository || !(await objectId(root, 'HEAD'))) return before;
  const copy = await realpath(await mkdtemp(join(tmpdir(), 'codelore-check-')));
  try {
    const rules = {
      isOutput: (path: string) => checks.some(({ checker }) => checker.outputs?.test(path)),
      isInstalled: (path: string) => checks.some(({ checker }) => checker.installed?.test(path)),
    };
    await copyCommitted(repository.top, copy, rules, call.signal);
    const copiedRoot = resolve(copy, repository.prefix);
    // A package that the last commit lacks had no errors.
    for (const check of checks.filter(({ folder }) => existsSync(join(copiedRoot, folder)))) {
      const { run, errors, hasWorked } = await runCheck(check, copiedRoot, deadline, call);
      const failure = run.timedOut ? 'no time was left; raise timeout' : `it failed there with exit ${run.status}`;
      before.set(check, hasWorked ? errors : failure);
    }
  } catch (error) {
    call.signal.throwIfAborted();
    for (const check of checks) if (!before.has(check)) before.set(check, messageOf(error));
  } finally {
    await rm(copy, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
  return before;
}

function covers({ check, lines, hasWorked }: Checked, path: string): boolean {
  if (!hasWorked || !check.checker.files.test(path)) return false;
  const file = join(check.project.root, path).replaceAll(sep, '/');
  return check.listsFiles ? lines.includes(file) : isWithin(check.folder, path);
}

export async function runChecks(project: Project, plan: ChecksPlan, deadline: number, call: Call): Promise<Outcome> {
  const all: Checked[] = [];
  for (const check of plan.commands) {
    all.push(await runCheck(check, project.root, deadline, call));
    if (all.at(-1)?.run.timedOut) break;
  }
  const withErrors = all.filter(({ hasWorked, errors }) => hasWorked && errors.length > 0).map(({ check }) => check);
  const before = await errorsBefore(project, withErrors, deadline, call);
  const hidden = hiddenPaths(project);
  const gaps: Gap[] = [];
  const reported = new Set<string>();
  let ok = all.every(({ hasWorked }) => hasWorked);
  const runs = all.map(({ check, run, errors, hasWorked }): CommandRun => {
    if (!hasWorked) return run;
    const [old = [], program] = [before.get(check), check.words[0]];
    if (typeof old === 'string') {
      const message = `${program} could not check the last commit (${old}), so older errors are listed too.`;
      gaps.push({ code: 'no-baseline', message });
    }
    const fresh = newErrors(errors, typeof old === 'string' ? [] : old, plan.diff);
    const hiding = errors.filter((error) => (error.hides || check.stopsAtPackage) && !fresh.includes(error));
    if (hiding.length > 0) {
      const hidesAll = hiding.some(({ hides }) => hides === 'all');
      const files = someOf([...new Set(hiding.map(({ path }) => path))]);
      const unchecked = hidesAll
        ? 'checked no types, so this is not a pass'
        : 'may not have reached code that depends on them';
      gaps.push({ code: 'not-checked', message: `Because of older errors in ${files}, ${program} ${unchecked}.` });
      ok &&= !hidesAll;
    }
    ok &&= fresh.length === 0;
    // Two checks may cover one file.
    const unreported = fresh.filter(({ path, line, message }) => !reported.has(`${path}:${line} ${message}`));
    for (const { path, line, message } of fresh) reported.add(`${path}:${line} ${message}`);
    const shown = unreported.map(({ text: _text, hides: _hides, ...error }) =>
      !error.path.startsWith('..') && hidden(error.path) ? { ...error, message: 'an error in a hidden file' } : error,
    );
    return { ...run, output: '', checks: { errors: shown, older: errors.length - fresh.length } };
  });
  const unchecked = plan.sources.filter((path) => !all.some((checked) => covers(checked, path)));
  if (unchecked.length > 0) gaps.push(uncheckedGap(unchecked));
  return { ok: ok && (unchecked.length === 0 || unchecked.length < plan.sources.length), runs, gaps };
}
