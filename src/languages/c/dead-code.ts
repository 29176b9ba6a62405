// The ways in which C and C++ code is used implicitly.
import { CAUTIOUS_RULES, type DeadCodeRules } from '../dead-code-rules.ts';

export const deadCode: DeadCodeRules = {
  ...CAUTIOUS_RULES,
  // As in `fs_##name` and `name##_init`.
  pastedParts: /\b(\w{2,60})(?= ?##)|(?<=## ?)(\w{2,60})\b(?! ?##)/g,
};
