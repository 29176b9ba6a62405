// TypeORM and MikroORM: classes decorated with `@Entity`.
import { words } from '../../../languages/forms.ts';
import { SCRIPTS } from '../shared/file-types.ts';
import { classTables, type Orm, snakeCase } from '../shared/orms.ts';

export const typeorm: Orm = {
  name: 'TypeORM',
  sign: { files: SCRIPTS, identifiers: ['Entity'], pattern: /@Entity\(/ },
  tables: (file) => classTables(file, /@Entity\(/, /@Entity\(\s*(?:\{\s*(?:name|tableName):\s*)?["'](\w+)/, snakeCase),
  records: {
    files: SCRIPTS,
    methods: words('save remove softRemove'),
    storeMethods: words('save insert remove softRemove persist persistAndFlush'),
  },
};
