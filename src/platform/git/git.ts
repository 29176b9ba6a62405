// Runs git so that neither the repository nor an inherited variable can make it start a program or use the network.
//
// Most files in this folder ask git one kind of question through this one: status.ts, log.ts, diff.ts, blame.ts and so
// on. repository.ts finds the repository, and filters.ts turns off its filters. private-repository.ts writes the
// objects of checkpoints, and only remote.ts may reach a remote.
import { LoreError } from '../../core/errors.ts';
import { type Output, type ProgramOptions, runProgram } from '../process/program.ts';

const SAFE_CONFIG = [
  ...['core.fsmonitor=false', 'core.quotePath=false', 'log.showSignature=false', 'color.ui=false'],
  // Git's defaults. Other values would hide the first commit or end a file's history at a rename.
  ...['log.showRoot=true', 'log.follow=false', 'diff.renames=true'],
];
const PARTIAL_CLONE =
  'this is a partial clone that lacks the old contents of files, and codelore fetches nothing. `git fetch --refetch --no-filter` downloads them.';
/** These variables are kept, since they only locate the user's configuration and git's own programs. */
const KEPT = /^GIT_(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH|CEILING_DIRECTORIES)$/i;

function environment(): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name) || KEPT.test(name))),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: '',
    GIT_TERMINAL_PROMPT: '0',
    GIT_LITERAL_PATHSPECS: '1',
    LC_ALL: 'C',
  };
}

/** `options.env` is added to the scrubbed environment. */
export function tryGit(folder: string, args: readonly string[], options: ProgramOptions = {}): Promise<Output> {
  const config = SAFE_CONFIG.flatMap((setting) => ['-c', setting]);
  const env = { ...environment(), ...options.env };
  return runProgram('git', ['-C', folder, '--no-pager', ...config, ...args], { ...options, env });
}

/** Why git failed, from what it printed on standard error. */
export function gitFailure(stderr: string): string {
  return /promisor remote|lazy fetching/.test(stderr) ? PARTIAL_CLONE : stderr.trim().split('\n').slice(0, 3).join(' ');
}

export async function git(folder: string, args: readonly string[], options: ProgramOptions = {}): Promise<Buffer> {
  const { status, stdout, stderr, cut } = await tryGit(folder, args, options);
  if (status === 0 && !cut) return stdout;
  const why = cut ? 'it printed too much. Ask for less.' : gitFailure(stderr);
  throw new LoreError(
    'program-failed',
    `git ${args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith('-'))} failed: ${why}`,
  );
}

/** The records of output printed with `-z`. */
export function recordsOf(output: Buffer): string[] {
  return output.toString().split('\0').slice(0, -1);
}
