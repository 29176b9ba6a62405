// Drizzle: calls such as `pgTable`.
import { SCRIPTS } from '../shared/file-types.ts';
import { ASSIGNED, matchedTables, type Orm, QUOTED } from '../shared/orms.ts';

export const drizzle: Orm = {
  name: 'Drizzle',
  sign: { files: SCRIPTS, identifiers: ['drizzle'], pattern: /from ["']drizzle-orm/ },
  tables: (file) => matchedTables(file, new RegExp(`${ASSIGNED}\\w+Table\\(\\s*${QUOTED}`, 'g')),
};
