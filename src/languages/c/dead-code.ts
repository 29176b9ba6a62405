// How C and C++ code is used without a visible use.
import { CAUTIOUS_RULES, type DeadCodeRules } from '../dead-code-rules.ts';

export const deadCode: DeadCodeRules = {
  ...CAUTIOUS_RULES,
  // As in `fs_##name` and `name##_init`.
  pastedParts: /\b(\w{2,60})(?= ?##)|(?<=## ?)(\w{2,60})\b(?! ?##)/g,
};
