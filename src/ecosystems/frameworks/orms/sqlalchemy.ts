// SQLAlchemy, with Flask-SQLAlchemy and SQLModel: mapped classes and plain `Table` objects.
import { words } from '../../../languages/forms.ts';
import { PYTHON } from '../shared/file-types.ts';
import { classTables, matchedTables, type Orm, QUOTED, snakeCase } from '../shared/orms.ts';

export const sqlalchemy: Orm = {
  name: 'SQLAlchemy',
  sign: {
    files: PYTHON,
    identifiers: ['tablename', 'Model', 'Table', 'SQLModel'],
    pattern: /__tablename__|\bdb\.Model\b|\btable=True|= (?:\w+\.)?Table\(\s*["']\w+["'],/,
  },
  tables: (file) => [
    ...classTables(
      file,
      /__tablename__\b.*= ["']|\(db\.Model\b|, db\.Model\)/,
      /__tablename__\b.*= ["'](\w+)/,
      snakeCase,
    ),
    ...classTables(file, /^class .*\btable=True/m, /__tablename__\b.*= ["'](\w+)/, (name) => name.toLowerCase()),
    ...matchedTables(file, new RegExp(`\\b(?<model>\\w+) = (?:\\w+\\.)?Table\\(\\s*${QUOTED},`, 'g')),
  ],
  records: { files: PYTHON, storeMethods: words('add merge delete') },
};
