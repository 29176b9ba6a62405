// The ways in which Rust code is used implicitly.
import type { DeadCodeRules } from '../dead-code-rules.ts';
import { foldersAbove, joinPath } from '../paths.ts';

export const deadCode: DeadCodeRules = {
  complete: true,
  privacy: 'none',
  api: 'modifiers',
  reflects: 'all',
  refusesExtraArguments: true,
  overriding: 'marked',
  loadedByPath: /(?:^|\/)(?:build|main|lib|bin\/[^/]+)\.rs$/,
  isInProgram({ path }, hasFile) {
    const has = (folder: string, name: string): boolean => hasFile(joinPath(folder, name));
    const crate = foldersAbove(path).find((folder) => has(folder, 'lib.rs') || has(folder, 'main.rs'));
    return crate !== undefined && !has(crate, 'lib.rs');
  },
};
