// Active Record: a model's table is its name in the plural.
import { words } from '../../../languages/forms.ts';
import { RUBY } from '../shared/file-types.ts';
import { classTables, type Orm, pluralSnakeCase } from '../shared/orms.ts';

export const activeRecord: Orm = {
  name: 'Active Record',
  sign: {
    files: RUBY,
    identifiers: ['ApplicationRecord', 'ActiveRecord'],
    pattern: /< (?:ApplicationRecord|ActiveRecord::Base)\b/,
  },
  tables: (file) =>
    classTables(
      file,
      /^(?![\s\S]*abstract_class)[\s\S]*?< (?:ApplicationRecord|ActiveRecord::Base)\b/,
      /self\.table_name = ["':](\w+)/,
      pluralSnakeCase,
    ),
  records: {
    files: RUBY,
    methods: words(
      'save update update_attribute update_attributes update_column update_columns destroy delete touch increment! decrement! toggle!',
    ),
  },
};
