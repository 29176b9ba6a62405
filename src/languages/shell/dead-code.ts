// The ways in which shell code is used implicitly.
import { CAUTIOUS_RULES, type DeadCodeRules } from '../dead-code-rules.ts';

export const deadCode: DeadCodeRules = { ...CAUTIOUS_RULES, readAsText: true, computesAnyName: true };
