// @fastify/autoload registers each file of a folder as a plugin, below the names of the folders that it lies in.
import { findAll, nameOf } from '../../../languages/code.ts';
import { parentOf } from '../../../languages/paths.ts';
import type { Sources } from '../framework.ts';
import { projectPath } from '../shared/evaluation/builtins.ts';
import { Evaluation } from '../shared/evaluation/index.ts';
import { filesBelow } from '../shared/file-routes.ts';
import { SCRIPTS } from '../shared/file-types.ts';
import { argumentsOf, libraryName } from '../shared/values.ts';
import { joinPaths } from '../url-pattern.ts';

/** The prefix of each file that is loaded. */
export async function autoloaded(sources: Sources): Promise<Map<string, string>> {
  const prefixes = new Map<string, string>();
  const files = await sources.filesWith(['autoload'], /["']@?fastify[/-]autoload["']/);
  for (const call of files.flatMap((file) => findAll(file, 'call')).filter((one) => nameOf(one) === 'register')) {
    const [evaluation, args] = [new Evaluation(sources), argumentsOf(call)];
    if (!/fastify.autoload/.test(libraryName(await evaluation.value(args[0])))) continue;
    const option = async (name: string): Promise<string> => evaluation.text(await evaluation.option(args, name));
    const passed = await evaluation.option(args, 'options');
    const base = await evaluation.text(passed && (await evaluation.option([passed], 'prefix')));
    const usesFolders = (await option('dirNameRoutePrefix')) !== 'false';
    const hasParameters = (await option('routeParams')) === 'true';
    // The path's start is unknown if the folder is built from `import.meta.url`.
    const given = await evaluation.value(await evaluation.option(args, 'dir'));
    const written = given.kind === 'result' ? await evaluation.text(given.args.at(-1)) : await option('dir');
    const folder = projectPath(written.replace(/^\u2026+/, ''), parentOf(call.path));
    for (const { path, rest } of filesBelow(sources, folder, '').filter((one) => SCRIPTS.test(one.path))) {
      const stated = /\b(autoPrefix|prefixOverride)\s*=\s*["'`]([^"'`]*)/.exec((await sources.text(path)) ?? '');
      const folders = hasParameters ? parentOf(rest).replace(/(?<=^|\/)_/g, ':') : parentOf(rest);
      const own = stated?.[2] ?? (usesFolders ? folders : '');
      prefixes.set(path, joinPaths(stated?.[1] === 'prefixOverride' ? '' : base, own));
    }
  }
  return prefixes;
}
