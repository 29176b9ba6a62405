// Sequelize: `define` calls, and classes that extend `Model`.
import pluralize from 'pluralize';
import { words } from '../../../languages/forms.ts';
import { SCRIPTS } from '../shared/file-types.ts';
import { ASSIGNED, classTables, matchedTables, type Orm, QUOTED } from '../shared/orms.ts';

export const sequelize: Orm = {
  name: 'Sequelize',
  sign: { files: SCRIPTS, identifiers: ['sequelize'], pattern: /sequelize\.define\(|extends Model\b/i },
  tables: (file) => [
    ...matchedTables(file, new RegExp(`${ASSIGNED}define\\(\\s*${QUOTED}`, 'g')).map((found) => ({
      ...found,
      table: /tableName: ["'](\w+)/.exec(file.text)?.[1] ?? pluralize(found.table),
    })),
    ...classTables(
      file,
      /extends Model\b/,
      /tableName: ["'](\w+)/,
      (name) => /tableName: ["'](\w+)/.exec(file.text)?.[1] ?? pluralize(name),
    ),
  ],
  records: { files: SCRIPTS, methods: words('save update destroy increment decrement restore') },
};
