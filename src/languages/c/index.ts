// C, and what C++ shares with it. Functions are found by name, as the system linker does, whatever a file includes.

import { firstBranches, includedFile } from '../forms.ts';
import type { Language, Layout, Linking, Resolver } from '../language.ts';
import { deadCode } from './dead-code.ts';
import { expressions } from './expressions.ts';
import { repair, secondRepair } from './repair.ts';
import { rulesFor } from './rules.ts';

/** A quoted include starts with `./`, and one in angle brackets with `/`. */
function resolver(layout: Layout): Resolver {
  return (specifier, from) => {
    if (!specifier) return { namespace: '' };
    const file = includedFile(layout, specifier.replace(/^\.?\//, ''), from);
    // `<time.h>` is the system header, even if the project has one of that name nearby.
    const isSystem = /^\/[^/]+$/.test(specifier) && !/(?:^|\/)(?:include|inc)\/[^/]+$/.test(file ?? '');
    return file && !isSystem ? { files: [file] } : undefined;
  };
}

export const C_LINKING: Linking = {
  family: 'c',
  deadCode,
  visibility: 'namespace',
  resolver,
  library: { capitalised: true },
};

export const c: Language = {
  name: 'C',
  files: ['.c'],
  role: 'code',
  grammar: {
    name: 'c',
    rules: rulesFor({ isHeader: false, constructs: false }),
    expressions,
    repair,
    secondRepair,
    lastResort: firstBranches,
    unoptimised: true,
  },
  linking: C_LINKING,
};
