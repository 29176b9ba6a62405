// Eloquent: a model's table is its name in the plural.
import { words } from '../../../languages/forms.ts';
import { PHP } from '../shared/file-types.ts';
import { classTables, type Orm, pluralSnakeCase } from '../shared/orms.ts';

export const eloquent: Orm = {
  name: 'Eloquent',
  sign: {
    files: PHP,
    identifiers: ['Model', 'Authenticatable', 'Pivot'],
    pattern: /^class \w+ extends (?:Model|Authenticatable|Pivot)\b/m,
  },
  tables: (file) =>
    classTables(file, /^class \w+ extends (?:Model|Authenticatable|Pivot)\b/m, /\$table = ["'](\w+)/, pluralSnakeCase),
  records: {
    files: PHP,
    methods: words('save saveQuietly update updateQuietly delete forceDelete restore touch increment decrement'),
  },
};
