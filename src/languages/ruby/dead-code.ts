// How Ruby code is used without a visible use. Every `require` at the top level runs on loading.
import { CAUTIOUS_RULES, type DeadCodeRules } from '../dead-code-rules.ts';

export const deadCode: DeadCodeRules = { ...CAUTIOUS_RULES, refusesExtraArguments: true, runsOnLoad: () => true };
