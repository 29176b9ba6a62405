// Mongoose: a model's collection is its name in the plural.
import pluralize from 'pluralize';
import { words } from '../../../languages/forms.ts';
import { SCRIPTS } from '../shared/file-types.ts';
import { ASSIGNED, matchedTables, type Orm, QUOTED } from '../shared/orms.ts';

export const mongoose: Orm = {
  name: 'Mongoose',
  sign: { files: SCRIPTS, identifiers: ['mongoose'], pattern: /\bmodel(?:<.*>)?\(\s*["']\w+["'],/ },
  tables: (file) =>
    matchedTables(file, new RegExp(`${ASSIGNED}model(?:<.*>)?\\(\\s*${QUOTED},`, 'g')).map((found) => ({
      ...found,
      table: pluralize(found.table.toLowerCase()),
    })),
  records: { files: SCRIPTS, methods: words('save remove updateOne deleteOne') },
};
