// Finds how to build, test and lint a project: from its settings, or else its documents, or else its build files.
import { foldersAbove } from '../languages/paths.ts';
import { oneLine } from '../platform/secrets/one-line.ts';
import { readProjectSettings } from '../platform/workspace/access.ts';
import { folderOf } from '../platform/workspace/paths.ts';
import { classifierOf } from '../project/classifier.ts';
import { type Offer, type Offers, PURPOSES, type Purpose } from './build-file.ts';
import type { Ecosystem } from './ecosystem.ts';
import { manifestsIn } from './manifests.ts';
import { depthOf, type ProjectFiles } from './project-files.ts';
import { ECOSYSTEMS, registryOf } from './registry.ts';

export interface Command {
  command: string;
  /** The file that states or implies it. */
  source: string;
}

export type Commands = Partial<Record<Purpose, Command>>;

/** A command that runs all tests of one part of the project. */
export interface FullTestCommand extends Command {
  folder: string;
  /** Absent for a command from the settings or a task runner, which may test anything. */
  ecosystem?: Ecosystem;
}

interface Offered {
  source: string;
  ecosystem: Ecosystem;
  offers: Offers;
}

const SETTINGS_FILE = 'codelore.json';
/** The documents that may list commands, the most authoritative first. */
const DOCUMENTS: readonly [folders: string[], name: RegExp][] = [
  [[''], /^(?:AGENTS|CLAUDE)\.md$/i],
  [['.github', '', 'doc', 'docs'], /^(?:contributing|development|developing|hacking)(?:\.\w+)?$/i],
  [[''], /^readme(?:\.(?:md|rst|txt|markdown|adoc))?$/i],
];
const ANY_BUILD_FILE = new RegExp(ECOSYSTEMS.flatMap(({ buildFile }) => buildFile?.name.source ?? []).join('|'));
const MAX_FOLDERS = 40;

/**
 * Returns code spans and whole lines, without a shell prompt or a trailing comment. Only those that match a known
 * command are used.
 */
function phrasesIn(text: string): string[] {
  return text
    .split('\n')
    .filter((line) => line.length < 2000)
    .flatMap((line) => [...line.split('`').slice(1), line])
    .map((phrase) => (phrase.split(' #', 1)[0] ?? '').trim().replace(/^[$>] /, ''))
    .filter((phrase) => phrase.length > 2 && phrase.length < 100 && !/watch|--help|--no-run|--doc\b/.test(phrase));
}

const spells = (phrase: string, offered: Offer | false | undefined): boolean =>
  !!offered && (phrase === offered.command || !!offered.spelling?.test(phrase));

export class ProjectCommands {
  readonly #project: { root: string };
  readonly #files: ProjectFiles;
  readonly #offered = new Map<string, Promise<Offered[]>>();

  constructor(project: { root: string }, files: ProjectFiles) {
    this.#project = project;
    this.#files = files;
  }

  /** The folders below the root that have a build file of the project's own. */
  packageFolders(): string[] {
    const { isAuxiliary } = classifierOf(this.#project);
    const paths = this.#files.named(ANY_BUILD_FILE).filter((path) => depthOf(path) <= 2 && !isAuxiliary(path));
    return [...new Set(paths.map(folderOf))].filter(Boolean).slice(0, MAX_FOLDERS);
  }

  async inFolder(folder: string): Promise<Commands> {
    const offered = await this.#offeredIn(folder);
    const documented = folder ? [] : await this.#documented();
    const stated = folder ? {} : readProjectSettings(this.#project.root).brief.commands;
    const commands: Commands = {};
    for (const purpose of PURPOSES) {
      const own = stated[purpose];
      const candidates = [
        ...(own ? [{ command: oneLine(own, 300), source: SETTINGS_FILE }] : []),
        ...documented.filter(({ command }) => offered.some(({ offers }) => spells(command, offers[purpose]))),
        ...offered.flatMap(({ source, offers }) =>
          offers[purpose] ? { command: offers[purpose].command, source } : [],
        ),
      ];
      if (candidates[0]) commands[purpose] = candidates[0];
    }
    return commands;
  }

  /** The shell lines that test a folder: its test command, and the scripts that task runners have for that. */
  async testLines(folder: string): Promise<string[]> {
    const { test } = await this.inFolder(folder);
    const scripts = (await this.#offeredIn(folder)).flatMap(({ offers }) => (offers.test || undefined)?.script ?? []);
    return [...(test ? [test.command] : []), ...scripts];
  }

  /**
   * The commands that together run all tests below a folder: its own, and one for each part in another ecosystem, as
   * with a front end beside a server. A command in the settings is taken to run them all.
   */
  async allTests(top = ''): Promise<FullTestCommand[]> {
    const { test } = await this.inFolder(top);
    if (test?.source === SETTINGS_FILE) return [{ ...test, folder: top }];
    const below = this.packageFolders().filter((folder) => foldersAbove(folder).includes(top));
    const found: FullTestCommand[] = [];
    const covered: { folder: string; registry: string }[] = [];
    const scripts: string[] = [];
    for (const folder of [top, ...below]) {
      const offered = await this.#offeredIn(folder);
      const own = folder === top ? test : (await this.inFolder(folder)).test;
      const owner = offered.find(({ offers }) => own && spells(own.command, offers.test));
      const isTaskRunner = owner?.ecosystem.buildFile?.isTaskRunner;
      const tested = offered.filter(({ ecosystem, offers }) => offers.test && !ecosystem.buildFile?.isTaskRunner);
      // A task runner is assumed to start the first of the folder's other test commands.
      const main = isTaskRunner ? tested[0] : owner;
      for (const one of new Set([...(owner ? [main ?? owner] : []), ...tested])) {
        const [registry, isOwn] = [registryOf(one.ecosystem), one === (main ?? owner)];
        const { command = '', script = '' } = (isOwn && owner ? owner.offers.test : one.offers.test) || {};
        const isCovered =
          covered.some((other) => other.registry === registry && `${folder}/`.startsWith(other.folder)) ||
          scripts.some((text) => (folder === top ? mentionsProgram(text, command) : text.includes(folder)));
        if (isCovered || !((isOwn && folder === top) || this.#hasTests(folder, one.ecosystem))) continue;
        const chosen = isOwn && own ? own : { command, source: one.source };
        found.push({ ...chosen, folder, ...(!(isOwn && isTaskRunner) && { ecosystem: one.ecosystem }) });
        covered.push({ folder: folder && `${folder}/`, registry });
        if (folder === top) scripts.push(script);
      }
    }
    return found;
  }

  #hasTests(folder: string, { tests }: Ecosystem): boolean {
    const { purposeOf } = classifierOf(this.#project);
    const isTest = (path: string): boolean => !!tests?.inSource || purposeOf(path, { role: 'code' }) === 'test';
    const prefix = folder && `${folder}/`;
    return this.#files.paths.some((path) => path.startsWith(prefix) && !!tests?.files.test(path) && isTest(path));
  }

  async #documented(): Promise<Command[]> {
    const paths = DOCUMENTS.flatMap(([folders, name]) => folders.flatMap((one) => this.#files.inFolder(one, name)));
    const phrases = await this.#files.parseAll(paths, phrasesIn);
    return [...phrases].flatMap(([source, all]) => all.map((command) => ({ command, source })));
  }

  /** In the order of the registry, which is the order of preference. */
  #offeredIn(folder: string): Promise<Offered[]> {
    const files = this.#files;
    const read = async (): Promise<Offered[]> => {
      const all = await manifestsIn(files, folder);
      const has = (name: string): boolean => files.has(folder, name);
      const inherits = (name: string): boolean => has(name) || foldersAbove(folder).some((up) => files.has(up, name));
      const offered: Offered[] = [];
      for (const ecosystem of ECOSYSTEMS) {
        for (const source of ecosystem.buildFile ? files.inFolder(folder, ecosystem.buildFile.name) : []) {
          const manifests = all
            .filter((manifest) => manifest.ecosystem === registryOf(ecosystem))
            .sort((a, b) => Number(b.path === source) - Number(a.path === source));
          const offers = ecosystem.buildFile?.offers({ has, inherits, manifests, text: await files.text(source) });
          offered.push({ source, ecosystem, offers: offers ?? {} });
        }
      }
      return offered;
    };
    const offered = this.#offered.get(folder) ?? read();
    this.#offered.set(folder, offered);
    return offered;
  }
}

/** Whether a script starts a command's program, or the module or tool that the command launches. */
function mentionsProgram(script: string, command: string): boolean {
  const programs = command.split(' ').filter((word) => /^\w{2,}$/.test(word) && !/^(?:run|test|exec)$/.test(word));
  return script.split(/\W+/).some((word) => programs.includes(word));
}
