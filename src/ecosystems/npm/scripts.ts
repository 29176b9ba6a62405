// Finds the scripts that a call of npm, pnpm, yarn or bun runs. They are read from disk, since the approval must cover
// exactly what runs.
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { relativeInside } from '../../platform/workspace/paths.ts';
import { commandsIn, splitAssignments } from '../command-line.ts';
import { parseFile, readText } from '../disk.ts';
import type { ManifestContent } from '../manifest.ts';
import { afterOptions, type CallPlace, isListed, refuse, type ScriptCall } from '../program-rule.ts';
import { memberTest } from '../workspace.ts';
import { packageJson, pnpmWorkspace } from './manifest.ts';

/** A package manager's options that choose the packages whose scripts run. */
interface Selectors {
  /** The option whose value is the folder to start in. */
  folder: string;
  /** The option whose value names packages of the workspace. */
  members?: string;
  /** The option that selects all packages of the workspace. */
  all?: string;
  /** The option that adds the workspace's root package. */
  top?: string;
}

const SELECTORS: Readonly<Record<string, Selectors>> = {
  npm: {
    folder: '--prefix -C',
    members: '--workspace -w',
    all: '--workspaces --ws -ws',
    top: '--include-workspace-root',
  },
  pnpm: {
    folder: '--dir -C --prefix',
    members: '--filter -F --filter-prod',
    all: '--recursive -r',
    top: '--workspace-root -w --include-workspace-root',
  },
  yarn: { folder: '--cwd' },
  bun: { folder: '--cwd', members: '--filter -F', all: '--workspaces' },
};

const INSTALL_SCRIPTS = ['install', 'prepublish', 'prepare'];
/** npm's own subcommands that run scripts of other names. */
const SCRIPTS_OF: Readonly<Record<string, readonly string[]>> = {
  t: ['test'],
  ...Object.fromEntries(['install', 'i', 'ci', 'add', 'rebuild'].map((name) => [name, INSTALL_SCRIPTS])),
  pack: ['pack', 'prepare'],
};
const DEEPEST_MEMBER = 6;

/** The options that may stand before the subcommand. */
export function optionsOf(manager: string): string {
  const { folder, members, all, top } = SELECTORS[manager] ?? { folder: '' };
  const valued = `${folder} ${members ?? ''}`.trim().replace(/\S+/g, '$&=');
  return [valued, all, top, '--silent -s --if-present --bun'].filter(Boolean).join(' ');
}

const manifestIn = (folder: string): ManifestContent | undefined =>
  parseFile(join(folder, 'package.json'), packageJson.read);

/** Finds the workspace that a folder belongs to. The members' paths are absolute. */
async function workspaceAround(place: CallPlace, folder: string): Promise<{ top: string; members: string[] }> {
  for (const top of place.foldersUp(folder)) {
    const listed = readText(join(top, 'pnpm-workspace.yaml'));
    const { members: globs = [] } = (listed ? await pnpmWorkspace.read(listed) : manifestIn(top)) ?? {};
    if (globs.length === 0) continue;
    const isMember = memberTest([{ path: '', members: globs }]);
    const depth = Math.max(...globs.map((glob) => (glob.includes('**') ? DEEPEST_MEMBER : glob.split('/').length)));
    const below = (path: string, levels: number): string[] =>
      readdirSync(join(top, path), { withFileTypes: true })
        .filter((entry) => levels > 0 && entry.isDirectory() && !/^(?:node_modules|\.git)$/.test(entry.name))
        .flatMap(({ name }) => [path + name, ...below(`${path}${name}/`, levels - 1)]);
    const members = below('', depth)
      .filter(isMember)
      .map((path) => join(top, path));
    return { top, members: members.filter((member) => existsSync(join(member, 'package.json'))) };
  }
  return { top: folder, members: [] };
}

/**
 * Matches a member by name or by folder. A filter that follows dependencies or changes, or excludes, is assumed to
 * select every member.
 */
function isChosen(member: string, start: string, filter: string): boolean {
  if (/\.\.\.|[[!^{]/.test(filter)) return true;
  const name = manifestIn(member)?.name ?? '';
  const names = [name, name.replace(/^@.*\//, ''), relativeInside(start, member) ?? ''];
  const isInFolder = relativeInside(resolve(start, filter), member) !== undefined;
  return (
    isInFolder || names.some((one) => one && picomatch.isMatch(one, filter.replace(/^\.\//, '') || '.', { bash: true }))
  );
}

/**
 * npm accepts any prefix of an option's name, so an abbreviation could select a package without being recognised here.
 */
function refuseShortened(manager: string, word: string): void {
  const name = /^-+(?:no-)?([^=]{2,})/.exec(word)?.[1] ?? '';
  const long = [
    'prefix',
    'workspaces',
    'workspace-root',
    'include-workspace-root',
    'iwr',
    'ws',
    'recursive',
    'filter',
    'dir',
  ];
  const isShortened = !!name && long.some((known) => known.startsWith(name));
  if (isShortened || /^-(?=[a-zA-Z]{2})[a-zA-Z]*[wCrF]/.test(word))
    refuse(
      `${manager} may read ${word.slice(0, 40)} as an option that selects a package. Spell the option out, or put it after --.`,
    );
}

/** An `.npmrc` can choose packages as an option does. */
function isChosenInNpmrc(place: CallPlace, start: string): boolean {
  const setting = /^\s*["']?(?:workspaces?|filter|recursive)(?![\w-])(?!\s*=\s*false\s*$)/m;
  return place.foldersUp(start).some((folder) => setting.test(readText(join(folder, '.npmrc')) ?? ''));
}

/** The folders whose scripts the options choose. */
async function chosenFolders(
  manager: string,
  options: readonly string[],
  named: string[],
  place: CallPlace,
): Promise<string[]> {
  const selectors = SELECTORS[manager] ?? { folder: '' };
  const filters = [...named];
  let [start, all, withTop] = [place.cwd, false, false];
  // Short options may be joined, as in `-Dw`.
  const rest = options.flatMap((word) =>
    /^-(?!ws|iwr)[a-zA-Z]{2,3}$/.test(word)
      ? word
          .slice(1)
          .split('')
          .map((letter) => `-${letter}`)
      : word,
  );
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [name = '', attached] = word.split(/=(.*)/s, 2);
    const value = (): string => attached ?? rest.shift() ?? '';
    if (isListed(selectors.folder, name)) start = resolve(place.cwd, value());
    else if (isListed(selectors.members, name)) filters.push(value());
    else if (isListed(selectors.all, word)) all = true;
    else if (isListed(selectors.top, word)) withTop = true;
    else if (selectors.top) refuseShortened(manager, word);
  }
  place.admit(start);
  const own = place.foldersUp(start).find((folder) => existsSync(join(folder, 'package.json'))) ?? start;
  // The file's choice is not worked out: the approval shows and binds the scripts of every package that it could mean.
  const mayBeAny = filters.length === 0 && isChosenInNpmrc(place, start);
  all ||= mayBeAny;
  if (filters.length === 0 && !all && !withTop) return [own];
  const { top, members } = await workspaceAround(place, start);
  const candidates = manager === 'npm' ? members : [...members, ...(filters.length > 0 ? [top] : [])];
  const chosen = candidates.filter(
    (member) => filters.some((filter) => isChosen(member, start, filter)) || (all && filters.length === 0),
  );
  if (chosen.length === 0 && filters.length > 0)
    refuse(`No package of the workspace is named ${filters.join(' or ').slice(0, 80)}. Name its folder with cwd.`);
  for (const member of chosen) place.admit(member);
  return [...new Set([...(withTop ? [top] : []), ...chosen, ...(mayBeAny || members.length === 0 ? [own] : [])])];
}

/** A script's line, followed by those of the scripts that it starts in turn. */
async function scriptLines(folder: string, name: string, place: CallPlace, seen: Set<string>): Promise<string[]> {
  const scripts = manifestIn(folder)?.scripts ?? {};
  const lines: string[] = [];
  for (const key of [`pre${name}`, name, `post${name}`].filter((one) => Object.hasOwn(scripts, one))) {
    if (seen.has(join(folder, key))) continue;
    seen.add(join(folder, key));
    const where = relativeInside(place.root, folder);
    lines.push(`script ${key}${where ? ` in ${where}` : ''}: ${scripts[key]}`);
    for (const words of commandsIn(scripts[key] ?? '')) {
      const [program = '', ...args] = splitAssignments(words).command;
      if (!Object.hasOwn(SELECTORS, program)) continue;
      // A script may contain a call that would be refused if made directly. The script's own line is shown either way.
      const inner = await readCall(program, args, { ...place, cwd: folder }, seen).catch(() => undefined);
      lines.push(...(inner?.scripts ?? []));
    }
  }
  return lines;
}

export async function readCall(
  manager: string,
  given: readonly string[],
  place: CallPlace,
  seen = new Set<string>(),
): Promise<ScriptCall> {
  const skipOptions = (words: readonly string[]): readonly string[] => afterOptions(manager, optionsOf(manager), words);
  if (given.length === 1 && given[0]?.startsWith('-')) return { scripts: [] };
  const start = given.length - skipOptions(given).length;
  const isYarnWorkspace = manager === 'yarn' && given[start] === 'workspace';
  const args = isYarnWorkspace ? given.toSpliced(start, 2) : given;
  const [word = 'install', ...rest] = skipOptions(args);
  const isRun = /^run(?:-script)?$/.test(word);
  const named = isRun ? skipOptions(rest) : [word, ...rest];
  const [name = ''] = named;

  // npm reads options anywhere before `--`. The others hand what follows a script's name to the script, except that
  // some versions of pnpm do not after their own subcommands, so there both readings are shown.
  const [leading, all] = [
    args.slice(0, Math.max(0, args.length - named.length)),
    args.slice(0, args.includes('--') ? args.indexOf('--') : undefined),
  ];
  const choose = (options: readonly string[]): Promise<string[]> =>
    chosenFolders(manager, options, isYarnWorkspace ? given.slice(start + 1, start + 2) : [], place);
  const folders = await choose(manager === 'npm' ? all : leading);
  const isOwnSubcommand = !isRun && (/^(?:test|start)$/.test(name) || Object.hasOwn(SCRIPTS_OF, name));
  if (manager === 'pnpm' && isOwnSubcommand) folders.push(...(await choose(all)));

  const scripts: string[] = [];
  for (const folder of folders)
    for (const one of (!isRun && Object.hasOwn(SCRIPTS_OF, name) && SCRIPTS_OF[name]) || [name])
      scripts.push(...(await scriptLines(folder, one, place, seen)));
  if (manager === 'npm' || !name) return { scripts, args };
  const exists = folders.some((folder) => Object.hasOwn(manifestIn(folder)?.scripts ?? {}, name));
  // These are the package manager's own subcommands, even if a script has the same name.
  if (exists) return { scripts, args, isScript: isRun || !/^(?:publish|dlx|node|config|login|exec|x)$/.test(word) };
  // Where there is no such script, yarn and bun start a program of that name, and so does pnpm without `run`.
  return { scripts, args, ...((!isRun || manager !== 'pnpm') && { launched: named }) };
}
