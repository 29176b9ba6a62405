// Prisma: the models of a schema file, which code reaches through the generated client.
import { classTables, type Orm } from '../shared/orms.ts';

export const prisma: Orm = {
  name: 'Prisma',
  sign: { files: /\.prisma$/, identifiers: ['model'], pattern: /^model /m },
  tables: (file) => classTables(file, /^\s*model /m, /@@map\((?:name: )?"(\w+)"/, (name) => name),
  access({ model = '' }) {
    const property = model.replace(/^./, (first) => first.toLowerCase());
    const methods =
      'find(?:Many|First|Unique)\\w*|(?:create|update|delete)(?:Many\\w*)?|upsert|count|aggregate|groupBy';
    return { identifier: model, pattern: new RegExp(`\\.${property}\\s*\\.(?:${methods})\\(`, 'g') };
  },
};
