// Gaps for an answer that found nothing. They say where it looked, if the user may have meant another place.

import type { Gap } from '../../core/gaps.ts';
import { count } from '../../core/phrases.ts';
import { gitRefusal } from '../git/repository.ts';
import type { Location } from './access.ts';
import { currentTree } from './current-tree.ts';
import { HOW_TO_NAME_ROOT } from './root.ts';

export async function rootGaps(location: Location): Promise<Gap[]> {
  const { root, repository } = location;
  const { length } = (await currentTree(location)).files;
  if (length === 0)
    return [{ code: 'empty-root', message: `The root ${root} holds no files to search. ${HOW_TO_NAME_ROOT}` }];
  if (!repository)
    return [
      {
        code: 'not-in-git',
        message: gitRefusal(root) ?? `Looked in ${root}, which is not in git (${count(length, 'file')}).`,
      },
    ];
  const message = `Only ${repository.prefix} of the repository was searched.`;
  return repository.prefix ? [{ code: 'narrowed-root', message }] : [];
}
