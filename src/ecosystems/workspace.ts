// Which folders belong to a workspace.
import picomatch from 'picomatch';
import { joinPath } from '../languages/paths.ts';
import { folderOf } from '../platform/workspace/paths.ts';

/** Tells whether a folder matches the `members` of these manifests. A glob that starts with `!` excludes. */
export function memberTest(
  manifests: readonly { path: string; members?: readonly string[] }[],
): (folder: string) => boolean {
  const globs = manifests.flatMap(({ path, members = [] }) =>
    members
      .filter((glob) => glob && glob.length < 300)
      .map((glob) => ({
        excludes: glob.startsWith('!'),
        matches: picomatch(joinPath(folderOf(path), glob.replace(/^!/, '')) || '.'),
      })),
  );
  return (folder) => {
    const matching = globs.filter(({ matches }) => matches(folder || '.'));
    return matching.length > 0 && !matching.some(({ excludes }) => excludes);
  };
}
