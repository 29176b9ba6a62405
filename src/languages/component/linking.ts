// Components are linked like any JavaScript, except that their frameworks use a few more names implicitly.
import { deadCode } from '../javascript/dead-code.ts';
import { linking } from '../javascript/index.ts';
import type { Linking } from '../language.ts';

export function linkingWithImplicitUses(names: RegExp): Linking {
  return {
    ...linking,
    deadCode: {
      ...deadCode,
      isUsedImplicitly: (suspect) => names.test(suspect.definition.name) || !!deadCode.isUsedImplicitly?.(suspect),
    },
  };
}
