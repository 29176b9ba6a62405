// The operations that walk the call graph.
import { impact } from './impact.ts';
import { trace } from './trace.ts';

export const graphOperations = { trace, impact };
