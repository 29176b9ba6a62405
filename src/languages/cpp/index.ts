// C++, and the headers of both C and C++: its grammar reads nearly all of C.
import { expressions } from '../c/expressions.ts';
import { C_LINKING } from '../c/index.ts';
import { repair } from '../c/repair.ts';
import { rulesFor } from '../c/rules.ts';
import { firstBranches, words } from '../forms.ts';
import type { Language, Linking } from '../language.ts';

const linking: Linking = {
  ...C_LINKING,
  implicitSelf: true,
  overloads: {
    bool: words('int double'),
    char: words('int double'),
    int: words('double float char bool'),
    double: words('float int'),
    'char*': words('string_view string void'),
    string: words('string_view'),
  },
  library: {
    capitalised: true,
    element: words('at front back top value'),
    wrappers: words('unique_ptr shared_ptr optional'),
  },
};

const dialect = (name: string, files: string, isHeader: boolean): Language => ({
  name,
  files: words(files),
  role: 'code',
  grammar: {
    name: 'cpp',
    rules: rulesFor(isHeader),
    expressions,
    repair,
    lastResort: firstBranches,
    unoptimised: true,
  },
  linking,
});

export const cpp = dialect('C++', '.cc .cpp .cxx .c++', false);
export const header = dialect('C/C++ header', '.h .hh .hpp .hxx .h++ .inl .ipp .tpp', true);
