// GORM: structs with its tags or its base model.
import { words } from '../../../languages/forms.ts';
import { GO } from '../shared/file-types.ts';
import { classTables, type Orm, pluralSnakeCase } from '../shared/orms.ts';

export const gorm: Orm = {
  name: 'GORM',
  sign: { files: GO, identifiers: ['gorm'], pattern: /gorm:"|\bgorm\.Model\b/ },
  tables: (file) =>
    classTables(
      file,
      /gorm:"|\bgorm\.Model\b/,
      /$^/,
      (name) =>
        new RegExp(`\\b${name}\\) TableName\\(\\) string \\{\\s*return "(\\w+)`).exec(file.text)?.[1] ??
        pluralSnakeCase(name),
    ),
  records: { files: GO, storeMethods: words('Save Create Updates Delete') },
};
