// C++, and the headers of both C and C++: its grammar reads nearly all of C.

import { expressions, SMART_POINTERS } from '../c/expressions.ts';
import { C_LINKING } from '../c/index.ts';
import { repair, secondRepair } from '../c/repair.ts';
import { rulesFor } from '../c/rules.ts';
import { firstBranches, words } from '../forms.ts';
import type { Language, Linking } from '../language.ts';
import { withOperators } from './operators.ts';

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
  implicitConstructors: true,
  callOperator: 'operator()',
  dereference: { method: 'operator->' },
  library: {
    capitalised: true,
    // An iterator is treated as the element that it points to.
    element: words('at front back top value begin cbegin rbegin find lower_bound upper_bound'),
    wrappers: SMART_POINTERS,
    opaque: ['va_list'],
    results: {
      c_str: 'char*',
      size: 'int',
      length: 'int',
      empty: 'bool',
      substr: 'string',
      str: 'string',
      to_string: 'string',
      string: 'string',
    },
  },
};

const dialect = (name: string, files: string, isHeader: boolean): Language => ({
  name,
  files: words(files),
  isHeader,
  role: 'code',
  grammar: {
    name: 'cpp',
    rules: rulesFor({ isHeader, constructs: true }),
    expressions: withOperators(expressions),
    repair,
    secondRepair,
    lastResort: firstBranches,
    unoptimised: true,
  },
  linking,
});

export const cpp = dialect('C++', '.cc .cpp .cxx .c++', false);
export const header = dialect('C/C++ header', '.h .hh .hpp .hxx .h++ .inl .ipp .tpp', true);
