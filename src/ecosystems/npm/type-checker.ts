// Checks types with tsc, or with vue-tsc where there are Vue components.
import { join } from 'node:path';
import { joinPath } from '../../languages/paths.ts';
import { fileName, folderOf } from '../../platform/workspace/paths.ts';
import { at, listOf, parseJsonLeniently, text } from '../parse.ts';
import { type Check, diagnosticIn, isWithin, type TypeChecker } from '../type-checker.ts';

const ERROR = /^(?<path>\S.*?)\((?<line>\d+),(?<column>\d+)\): error (?<code>TS\d+): (?<message>.+)/;
/** After an error in the syntax or in the options, tsc checks no types. */
const STOPS_EARLY = /^TS(?:5\d{3} |6053 |1\d{3} (?:.* expected\.$|Unterminated))/;

export const typeChecker: TypeChecker = {
  files: /\.(?:[cm]?[jt]sx?|vue)$/,
  async checks(files) {
    const documents = await files.parseAll(files.named(/^tsconfig\.json$/), parseJsonLeniently);
    // Each referenced project is checked by itself, since `tsc --build` writes into the project. The loop also visits
    // the references that it adds.
    for (const [path, document] of documents) {
      for (const reference of listOf(at(document, 'references'))) {
        const named = joinPath(folderOf(path), text.parse(at(reference, 'path')) ?? '');
        if (files.has(named) && !documents.has(named))
          documents.set(named, await files.parse(named, parseJsonLeniently));
      }
    }
    const onlyRefers = (document: unknown): boolean =>
      !!(at(document, 'files') ?? at(document, 'include')) &&
      ['files', 'include'].every((key) => listOf(at(document, key)).length === 0);
    const components = files.named(/\.vue$/);
    return [...documents].flatMap(([path, document]): Check | [] => {
      if (onlyRefers(document)) return [];
      const cwd = folderOf(path);
      const programs = components.some((component) => isWithin(cwd, component)) ? ['vue-tsc', 'tsc'] : ['tsc'];
      return {
        cwd,
        commands: programs.map((program) => ({
          words: [program, '--project', `./${fileName(path)}`, '--noEmit', '--pretty', 'false', '--listFiles'],
          cacheArguments: (folder) => ['--incremental', '--tsBuildInfoFile', join(folder, 'cache.tsbuildinfo')],
          listsFiles: true,
        })),
      };
    });
  },
  read(line) {
    const found = diagnosticIn(line, ERROR);
    if (found && STOPS_EARLY.test(`${found.code} ${found.message}`)) return { ...found, hides: 'all' };
    // A referenced project has not been built, so what uses it cannot be checked.
    return found?.code === 'TS6305' ? { ...found, hides: 'dependents' } : found;
  },
  installed: /(?:^|\/)node_modules(?:\/@[^/]+)?$/,
};
