// Git as a command: only subcommands and options that read, and never the content of a hidden file.

import { posix, resolve } from 'node:path';
import { HeadAndTail } from '../../core/head-and-tail.ts';
import { refuse } from '../../ecosystems/program-rule.ts';
import { withoutFilters } from '../../platform/git/filters.ts';
import { tryGit } from '../../platform/git/git.ts';
import { gitRefusal } from '../../platform/git/repository.ts';
import type { Ending } from '../../platform/process/supervised.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { checkReadable, hiddenPaths } from '../../platform/workspace/access.ts';
import { confine } from '../../platform/workspace/paths.ts';
import type { Place } from './allow.ts';
import { maskGitOutput } from './git-output.ts';

const DIFF =
  '-p -u -s -w -b -M -U.* --patch --no-patch --unified --stat --shortstat --numstat --name-only --name-status --summary --diff-filter --find-renames --no-renames --ignore-all-space --no-color --no-ext-diff';
const COMMITS =
  '-\\d+ -n\\d* -i -[SG].* --max-count --skip --since --until --after --before --author --grep --all --branches --tags --merges --no-merges --first-parent --reverse --oneline --format --pretty --date --decorate --abbrev-commit --follow --left-right';
const LISTING = '-l --list --contains --merged --no-merged --points-at --sort --format';

/** Git accepts any unambiguous prefix of an option, so the options that read are listed, not those that write. */
const OPTIONS = new Map(
  Object.entries({
    status: '-[sb]+ -u(?:no|all|normal)? --short --branch --porcelain --untracked-files --ignored',
    diff: `${DIFF} --cached --staged --merge-base --exit-code --quiet --check`,
    log: `${DIFF} ${COMMITS} --graph`,
    show: `${DIFF} ${COMMITS}`,
    blame: '-L.* -[wsel] --date --porcelain --line-porcelain',
    shortlog: `${COMMITS} -[sne]+ --summary --numbered`,
    'rev-list': `${COMMITS} --count`,
    'rev-parse': '--short --abbrev-ref --verify --show-toplevel --show-prefix --is-inside-work-tree',
    'merge-base': '--is-ancestor --all',
    'ls-files': '-[cmdos]+ --cached --modified --deleted --others --stage --exclude-standard',
    'ls-tree': '-[rdl] --name-only',
    stash: '-\\d+ --oneline --date',
    remote: '-v --verbose',
    describe: '--tags --always --long --abbrev',
    branch: `${LISTING} -[arv]+ --all --remotes --show-current`,
    tag: `${LISTING} -n\\d*`,
  }).map(([name, list]) => [name, new RegExp(`^(?:--|(?:${list.replaceAll(' ', '|')})(?:=.*)?)$`, 's')]),
);

const NO_PROGRAMS = ['--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty', '--submodule=short'];
const KNOWN_HEADERS = ['--relative', '--no-color', '--src-prefix=a/', '--dst-prefix=b/'];
const IN_PATCH =
  /^(?:$|[ +\-@\\]|index |(?:old |new |deleted )?(?:file )?mode |(?:dis)?similarity |rename |copy |Binary )/;
const MAX_BYTES = 8_000_000;

/** `git show HEAD:.env` prints a whole file, and a blob's hash does not even say which file it is. */
async function checkObject({ project, cwd }: Place, word: string): Promise<void> {
  const { stdout } = await tryGit(cwd, ['cat-file', '-t', `${word}${word.includes(':') ? '' : '^{}'}`]);
  if (!/^(?:blob|tree)/.test(stdout.toString())) return;
  const path = /^(?:[^:{]+|:\d|):([^:]*)$/.exec(word)?.[1] ?? refuse('Name a file as revision:path.');
  checkReadable(project, resolve(/^\.\.?\//.test(path) ? cwd : (project.repository?.top ?? cwd), path));
}

/** Joins options that take free text to their values, so that neither git nor the checks read a value as a path. */
function withValuesJoined(words: readonly string[]): string[] {
  const [word, value] = words;
  if (word === undefined || word === '--') return [...words];
  const takesText = /^(?:--(?:grep|author|since|until|after|before)|-[SG])$/.test(word) && !!value;
  if (!takesText) return [word, ...withValuesJoined(words.slice(1))];
  return [`${word}${word.length > 2 ? '=' : ''}${value}`, ...withValuesJoined(words.slice(2))];
}

/** Returns the arguments to run git with. */
export async function checkGit(place: Place, given: readonly string[]): Promise<string[]> {
  const { project, cwd } = place;
  // Git never has a pager here.
  const [subcommand = '', ...args] = withValuesJoined(given.slice(/^(?:--no-pager|-P)$/.test(given[0] ?? '') ? 1 : 0));
  if (subcommand === '--version' && args.length === 0) return [subcommand];
  const options =
    OPTIONS.get(subcommand) ??
    refuse(
      `git ${subcommand} is not allowed. Only these read: ${[...OPTIONS.keys()].join(', ')}. To commit, use session; for the rest, ask the user.`,
    );
  // `%G` has git start gpg, and `%(signature)` too.
  const unknown = args.find(
    (word) => (word.startsWith('-') && !options.test(word)) || /%[-+ ]?G|%\(\*?signature/.test(word),
  );
  if (unknown)
    refuse(
      `git ${subcommand} ${unknown.slice(0, 40)} is not among the options known only to read. Leave it out, or use the git tool.`,
    );
  if (args.includes('--graph') && args.some((word) => /^(?:-[puU]|--patch|--unified)/.test(word)))
    refuse('Ask for --graph or for patches, not both.');
  if (!project.repository) refuse(gitRefusal(project.root) ?? 'This folder is not in git.');
  // Options' values are checked too, since only git knows for sure which words are values.
  const operands = args.filter((word) => !word.startsWith('-'));
  const lists = args.some((word) => /^(?:-l|--(?:list|contains|(?:no-)?merged|points-at))$/.test(word));
  if (/^(?:branch|tag)$/.test(subcommand) && operands.length > 0 && !lists)
    refuse(`git ${subcommand} with a name would create it. Add --list, or ask the user.`);
  if (subcommand === 'stash' && (args[0] !== 'list' || operands.length > 1))
    refuse('Of git stash, only list reads. Ask the user for the rest.');
  if (subcommand === 'remote' && operands.length > 0) refuse('git remote may only list, with or without -v.');
  for (const word of operands) {
    // Given a path outside the repository, `git diff` compares any two files.
    if (subcommand === 'blame') checkReadable(project, resolve(cwd, word));
    else confine(project.root, resolve(cwd, word));
    if (subcommand === 'diff' && word.includes(':')) refuse('Compare revisions, and name files after --.');
    if (/^(?:show|diff|log)$/.test(subcommand))
      for (const end of new Set([word, ...word.replace(/^\^/, '').split(/\.{2,3}(?!\/)/)]))
        if (end) await checkObject(place, end);
  }
  return [subcommand, ...args];
}

function withoutHidden({ project, cwd }: Place, text: string, isCheck: boolean): string {
  const [hidden, folder] = [hiddenPaths(project), confine(project.root, cwd).realPath];
  let hiding = false;
  const kept = text.split('\n').flatMap((line) => {
    // `diff --check` quotes each line that it objects to, below the file's name.
    const [, kind, names] =
      /^diff --(git|cc|combined) (.*)/s.exec(line) ??
      (isCheck ? /^()([^+].*):\d+: [a-z ,]+\.?$/s.exec(line) : null) ??
      [];
    if (names === undefined) {
      // A path that starts with `+` cannot be told from a quoted line, so neither is shown.
      if (isCheck && /^\+.*:\d+: [a-z ,]+\.?$/s.test(line)) hiding = true;
      hiding &&= IN_PATCH.test(line);
      return hiding ? [] : line;
    }
    // A quoted name holds escapes, so it cannot be judged.
    const paths = kind === 'git' ? names.slice(2).split(' b/') : [names];
    const forms = paths.flatMap((path) => [posix.join(folder, path), path.slice(project.repository?.prefix.length)]);
    hiding = names.includes('"') || paths.length > 2 || forms.some((path) => hidden(path));
    return hiding ? [line, '(content withheld)'] : line;
  });
  return kept.join('\n');
}

export async function runGit(
  place: Place,
  [subcommand = '', ...args]: readonly string[],
  milliseconds: number,
  signal: AbortSignal,
): Promise<Ending> {
  const added: Record<string, string[]> = {
    status: ['--ignore-submodules=dirty'],
    // In `--format --list name`, the checked `--list` is only a value.
    branch: args.join() === '--show-current' ? [] : ['--list'],
    tag: ['--list'],
    blame: ['--no-textconv', '--no-ignore-revs-file'],
    ...Object.fromEntries(['diff', 'log', 'show'].map((name) => [name, [...NO_PROGRAMS, ...KNOWN_HEADERS]])),
  };
  const limit = AbortSignal.timeout(milliseconds);
  try {
    const options = await withoutFilters(place.cwd, AbortSignal.any([signal, limit]));
    const words = [subcommand, ...(added[subcommand] ?? []), ...args];
    const { status, stdout, stderr, cut } = await tryGit(place.cwd, words, { ...options, maxBytes: MAX_BYTES });
    const kept = new HeadAndTail(MAX_BYTES / 8);
    const visible = withoutHidden(place, stdout.toString(), args.includes('--check'));
    const shown = await maskGitOutput(place.cwd, [subcommand, ...args], visible);
    kept.add(Buffer.from(`${shown}${cut ? '\n... stopped after 8 MB\n' : ''}${maskSecrets(stderr)}`));
    return { status, timedOut: false, output: kept.text(), bytes: kept.bytes };
  } catch (error) {
    if (!limit.aborted) throw error;
    return { status: null, timedOut: true, output: '', bytes: 0 };
  }
}
