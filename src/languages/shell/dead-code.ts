// How shell code is used without a visible use.
import { CAUTIOUS_RULES, type DeadCodeRules } from '../dead-code-rules.ts';

export const deadCode: DeadCodeRules = { ...CAUTIOUS_RULES, readAsText: true };
