// The commands that run given tests: which runner each belongs to, and in which folder.

import { decodeText } from '../../core/text.ts';
import { purposeOf } from '../../engine/indexer/purpose.ts';
import { treeAt } from '../../platform/workspace/commit-tree.ts';
import { fileName, folderOf } from '../../platform/workspace/paths.ts';
import type { Tree, TreeFile } from '../../platform/workspace/tree.ts';
import { classifierOf } from '../../project/classifier.ts';
import type { Project } from '../../project/project.ts';
import type { TestCommand } from './result.ts';
import { RUNNERS, type Runner, type TestToRun } from './runner-table.ts';

export type { TestCommand, TestToRun };

/** Windows takes 8,191 characters. Past this, whole files are run, and then everything. */
const MOST_CHARACTERS = 6000;

interface Home {
  runner: Runner;
  /** The folder of the manifest. */
  folder: string;
  cwd: string;
  /** The test file's own, where it was needed to tell the runner. */
  text: string;
}

/** The nearest first, down to the root, which is empty. */
function foldersAbove(path: string): string[] {
  return path ? [folderOf(path), ...foldersAbove(folderOf(path))] : [];
}

const below = (folder: string, path: string): string => path.slice(folder ? folder.length + 1 : 0);

function homeFinder(tree: Tree): (path: string) => Promise<Home | undefined> {
  const inFolder = new Map<string, TreeFile[]>();
  for (const file of tree.files)
    if (!inFolder.get(folderOf(file.path))?.push(file)) inFolder.set(folderOf(file.path), [file]);
  const find = (folder: string, name: RegExp | undefined): TreeFile | undefined =>
    name && inFolder.get(folder)?.find(({ path }) => name.test(fileName(path)));
  const texts = new Map<TreeFile | undefined, string>([[undefined, '']]);
  const textOf = async (file: TreeFile | undefined): Promise<string> => {
    if (file && !texts.has(file)) texts.set(file, decodeText((await tree.read([file]))[0] ?? new Uint8Array()));
    return texts.get(file) ?? '';
  };
  return async (path) => {
    const folders = foldersAbove(path);
    const able = RUNNERS.filter(({ files }) => files.test(path));
    const own = able.length > 1 ? await textOf(inFolder.get(folderOf(path))?.find((file) => file.path === path)) : '';
    const imported = able.find((runner) => runner.imported?.test(own));
    const homeIn = (runner: Runner, folder: string): Home => ({
      runner,
      folder,
      text: own,
      cwd: folders.findLast((above) => find(above, runner.top)) ?? folder,
    });
    for (const folder of folders) {
      for (const runner of imported ? [imported] : able) {
        const manifest = find(folder, runner.manifest);
        const fits = runner.declared ? runner.declared.test(await textOf(manifest)) : imported || !runner.imported;
        if (manifest && fits) return homeIn(runner, folder);
      }
    }
    const runner = imported ?? (able.length === 1 ? able[0] : undefined);
    return runner && homeIn(runner, folders.find((folder) => find(folder, runner.manifest)) ?? '');
  };
}

/** The index shortens long titles, joins white space and masks secrets. A runner would not match such a title. */
function isAsWritten({ name = '' }: TestToRun, text: string): boolean {
  return !text || !name.includes(' ') || [`'`, '"', '`'].some((quote) => text.includes(name + quote));
}

function commandFor({ runner, folder, cwd }: Home, tests: readonly TestToRun[], tree: Tree): TestCommand {
  const where = {
    module: below(cwd, folder),
    has: (name: string) => tree.files.some(({ path }) => path === (cwd ? `${cwd}/${name}` : name)),
  };
  const local = tests.map((test) => ({ ...test, path: below(cwd, test.path) }));
  const forms = [local, local.map(({ path }) => ({ path }))].map((form) => runner.run(form, where));
  const [command = '', ...args] =
    forms.find((form) => form.join(' ').length <= MOST_CHARACTERS) ?? runner.run([], where);
  return { runner: runner.name, command, args, cwd: cwd || '.' };
}

/** One command for each runner and folder, in the order of the tests. A test of no known runner has none. */
export async function testCommands(
  project: Project,
  tests: readonly TestToRun[] | 'all',
  revision?: string,
): Promise<TestCommand[]> {
  if (tests.length === 0) return [];
  const tree = await treeAt(project, revision);
  const [homeOf, classifier] = [homeFinder(tree), classifierOf(project)];
  // Rust keeps its tests beside the code.
  const mayHoldTests = ({ path }: TreeFile): boolean =>
    !classifier.isSample(path) && (purposeOf(classifier, path) === 'test' || path.endsWith('.rs'));
  const groups = new Map<string, { home: Home; tests: TestToRun[] }>();
  for (const test of tests === 'all' ? tree.files.filter(mayHoldTests) : tests) {
    const found = await homeOf(test.path);
    if (!found) continue;
    const home = tests === 'all' ? { ...found, folder: found.cwd } : found;
    const key = `${home.runner.name} ${home.folder}`;
    if (!groups.has(key)) groups.set(key, { home, tests: [] });
    if (tests !== 'all') groups.get(key)?.tests.push(isAsWritten(test, home.text) ? test : { path: test.path });
  }
  const all = [...groups.values()];
  // A run of everything takes in the folders below it, except for Go, whose modules stand alone.
  const isCovered = ({ runner, cwd }: Home): boolean =>
    tests === 'all' &&
    runner.name !== 'go' &&
    foldersAbove(cwd).some((folder) => groups.has(`${runner.name} ${folder}`));
  return all.filter(({ home }) => !isCovered(home)).map((group) => commandFor(group.home, group.tests, tree));
}

/** For showing, and pasting into a POSIX shell. Never run this form. */
export function commandLine({ command, args, cwd }: TestCommand): string {
  const quoted = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  const line = [command, ...args].map(quoted).join(' ');
  return cwd === '.' ? line : `cd ${quoted(cwd.replace(/^-/, './-'))} && ${line}`;
}
