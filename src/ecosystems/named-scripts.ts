// Finds the scripts that a call runs, for a tool that takes them by name from the nearest manifest.
import { join } from 'node:path';
import { parseFile } from './disk.ts';
import type { ManifestContent } from './manifest.ts';
import { isListed, type ProgramRule } from './program-rule.ts';

/**
 * `runs` lists the subcommands that are followed by a script's name. Any other subcommand may itself be a script's
 * name.
 */
export function namedScripts(
  files: readonly string[],
  read: (text: string) => ManifestContent,
  runs: string,
): ProgramRule['scripts'] {
  return (args, { cwd, foldersUp }) => {
    const [first = '', second = ''] = args.filter((word) => !word.startsWith('-'));
    const paths = foldersUp(cwd).flatMap((folder) => files.map((file) => join(folder, file)));
    const { scripts = {} } = paths.map((path) => parseFile(path, read)).find(Boolean) ?? {};
    // The loop also visits the scripts that a script names.
    const names = new Set([isListed(runs, first) ? second : first].filter((name) => Object.hasOwn(scripts, name)));
    for (const name of names)
      for (const word of scripts[name]?.split(/[\s@]+/) ?? []) if (Object.hasOwn(scripts, word)) names.add(word);
    return { scripts: [...names].map((name) => `script ${name}: ${scripts[name]}`) };
  };
}
