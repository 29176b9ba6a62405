// The operations that walk the call graph.
import { trace } from './trace.ts';

export const graphOperations = { trace };
