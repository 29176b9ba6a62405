// Lists every operation under the name of its library method.
// An operation (operation.ts) is an input schema, a `run` that calls a feature, and a `render` that prints its result.
// perform.ts runs one for any interface, arguments.ts turns its schema into flags, and fields.ts has the shared arguments.
// These files load at start-up, so each imports its feature only when it runs.
import { access } from './access/access.ts';
import { analyze } from './analyze.ts';
import { briefOperations } from './brief/index.ts';
import { changeOperations } from './change/index.ts';
import { repository } from './fields.ts';
import { forgeOperations } from './forge/index.ts';
import { graphOperations } from './graph/index.ts';
import { historyOperations } from './history/index.ts';
import { memoryOperations } from './memory/index.ts';
import type { Operation } from './operation.ts';
import { read } from './read.ts';
import { commandsOperations } from './run/index.ts';
import { search } from './search.ts';
import { setupOperations } from './setup/index.ts';
import { index, status } from './status.ts';
import { workOperations } from './work/index.ts';

export const OPERATIONS = {
  search,
  read,
  analyze,
  index,
  status,
  ...briefOperations,
  ...graphOperations,
  ...historyOperations,
  ...memoryOperations,
  ...changeOperations,
  ...commandsOperations,
  ...workOperations,
  ...forgeOperations,
  ...setupOperations,
  access,
};

export interface Named {
  method: string;
  /** `import-scip` for the method `importScip`. */
  command: string;
  /** `update_task` for the method `updateTask`. */
  tool: string;
  operation: Operation;
}

/** Every read-only operation also takes `repository`, which `perform` resolves. */
function withRepository(operation: Operation): Operation {
  if (operation.effect !== 'reads' || operation.rootless) return operation;
  return { ...operation, input: operation.input.safeExtend({ repository }) };
}

export const NAMED: readonly Named[] = Object.entries<unknown>(OPERATIONS).map(([method, operation]) => {
  const joinedBy = (mark: string): string => method.replace(/[A-Z]/g, (letter) => mark + letter.toLowerCase());
  return { method, command: joinedBy('-'), tool: joinedBy('_'), operation: withRepository(operation as Operation) };
});
