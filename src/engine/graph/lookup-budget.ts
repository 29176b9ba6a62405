// Bounds one lookup through bases, aliases and variables. These may branch and lead back to themselves, as the
// specialisations of a C++ template do, so a bound on depth alone would allow exponential work.

const MAX_DEPTH = 16;
const MAX_STEPS = 300;

export interface LookupBudget {
  depth: number;
  /** Shared by all branches of the lookup. */
  total: { steps: number };
}

export const newBudget = (): LookupBudget => ({ depth: 0, total: { steps: 0 } });

export function deeper({ depth, total }: LookupBudget): LookupBudget {
  total.steps++;
  return { depth: depth + 1, total };
}

export const isSpent = ({ depth, total }: LookupBudget): boolean => depth > MAX_DEPTH || total.steps > MAX_STEPS;
