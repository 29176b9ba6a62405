// Diesel: the `table!` macros of a schema file.
import { RUST } from '../shared/file-types.ts';
import { matchedTables, type Orm } from '../shared/orms.ts';

export const diesel: Orm = {
  name: 'Diesel',
  sign: { files: RUST, identifiers: ['table'], pattern: /\btable! \{/ },
  tables: (file) => matchedTables(file, /(?<=\btable! \{[^{}]{0,300}?)\b(?<table>\w+) \([\w, ]+\) \{/g),
  access: ({ table }) => ({ identifier: table, pattern: new RegExp(`\\b${table}::(?:table|dsl)\\b`, 'g') }),
};
