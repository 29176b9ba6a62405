// The operations that walk the call graph.
import { impact } from './impact.ts';
import { importScip } from './import-scip.ts';
import { trace } from './trace.ts';

export const graphOperations = { trace, impact, importScip };
