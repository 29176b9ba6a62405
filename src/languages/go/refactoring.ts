// Renaming in Go.
import { wordSet } from '../check-rules.ts';
import { IDENTIFIER_NAME, type RefactorRules, standardTypes } from '../refactor-rules.ts';
import { flowsAt } from './flows.ts';
import { moveRules } from './move.ts';

const RESERVED = wordSet(`
  _ break case chan const continue default defer else fallthrough for func go goto if import interface map package range
  return select struct switch type var`);

export const refactorRules: RefactorRules = {
  rename: {
    isValidName: (name) => IDENTIFIER_NAME.test(name) && !RESERVED.has(name),
    // A type implements the standard library's interfaces without naming them.
    libraryMembers:
      /^(?:(?:Go)?String|Error|Unwrap|Is|As|Format|Read(?:At|From|Byte|Rune|dir|Dir)?|Write(?:At|To|Byte|String|Header)?|Close(?:Notify)?|Seek|Flush|Hijack|Open|Stat|Len|Less|Swap|Scan|Value|Deadline|Done|Err|ServeHTTP|RoundTrip|(?:Unm|M)arshal[A-Z]\w*)$/,
    standardTypeHas: standardTypes({ error: 'Error', 'string bool byte rune int int64 uint uint64 float64': '' }),
    flowsAt,
    passesThrough: /^(?:len|cap|copy|delete|panic|(?:fmt|errors|log|slog|assert|require|reflect|slices|maps|t)\.\w+)$/,
    embedsTypes: true,
  },
  move: moveRules,
};
