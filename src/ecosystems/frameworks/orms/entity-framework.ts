// Entity Framework: each `DbSet` property of a context is a table.
import { words } from '../../../languages/forms.ts';
import { CSHARP } from '../shared/file-types.ts';
import { matchedTables, type Orm } from '../shared/orms.ts';

export const entityFramework: Orm = {
  name: 'Entity Framework',
  sign: { files: CSHARP, identifiers: ['DbSet'], pattern: /\bDbSet</ },
  tables: (file) => matchedTables(file, /\bDbSet<(?<model>\w+)>\??\s+(?<table>\w+)/g),
  access: ({ table }) => ({ identifier: table, pattern: new RegExp(`(?:[cC]ontext|[dD]b)\\.${table}\\b`, 'g') }),
  records: { files: CSHARP, storeMethods: words('Add AddAsync Update UpdateAsync Remove DeleteAsync') },
};
