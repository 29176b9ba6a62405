// JPA and Spring Data: classes annotated with `@Entity`.
import { words } from '../../../languages/forms.ts';
import { JVM } from '../shared/file-types.ts';
import { classTables, type Orm, snakeCase } from '../shared/orms.ts';

export const jpa: Orm = {
  name: 'JPA',
  sign: { files: JVM, identifiers: ['Entity'], pattern: /@Entity\b/ },
  tables: (file) => classTables(file, /@Entity\b/, /@Table\([^)]*?name\s*=\s*"(\w+)/, snakeCase),
  records: { files: JVM, storeMethods: words('save saveAndFlush persist merge remove delete') },
};
