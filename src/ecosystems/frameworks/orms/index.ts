// The database libraries whose tables are known. Each is a few lines of data.
import pluralize from 'pluralize';
import { CSHARP, GO, JVM, PYTHON, RUST, SCRIPTS } from '../shared/file-types.ts';
import { classTables, matchedTables, type Orm, pluralSnakeCase, snakeCase } from '../shared/orms.ts';

const QUOTED = `["'\`](?<table>\\w+)["'\`]`;
const ASSIGNED = '(?:\\b(?<model>\\w+)\\s*=\\s*)?(?:\\w+\\.)?';

/** Where two declare the same table, the earlier one's declaration is its model. */
export const ORMS: readonly Orm[] = [
  {
    name: 'Django',
    sign: { files: /(?:^|\/)models(?:\/.*)?\.py$/, identifiers: ['django'], pattern: /^from django\b/m },
    tables(file) {
      const application = /(\w+)\/models(?:\/|\.py)/.exec(file.path)?.[1] ?? 'app';
      const isModel =
        /^(?=[\s\S]*?\bclass \w+\()(?![\s\S]*\b(?:abstract|proxy) = True)[\s\S]*\bmodels\.(?:Model\b|\w+Field\(|ForeignKey\()/;
      return classTables(file, isModel, /\bdb_table = ["'](\w+)/, (name) => `${application}_${name.toLowerCase()}`);
    },
  },
  {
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
  },
  {
    name: 'Prisma',
    sign: { files: /\.prisma$/, identifiers: ['model'], pattern: /^model /m },
    tables: (file) => classTables(file, /^\s*model /m, /@@map\((?:name: )?"(\w+)"/, (name) => name),
    access({ model = '' }) {
      const property = model.replace(/^./, (first) => first.toLowerCase());
      const methods =
        'find(?:Many|First|Unique)\\w*|(?:create|update|delete)(?:Many\\w*)?|upsert|count|aggregate|groupBy';
      return { identifier: model, pattern: new RegExp(`\\.${property}\\s*\\.(?:${methods})\\(`, 'g') };
    },
  },
  {
    name: 'TypeORM',
    sign: { files: SCRIPTS, identifiers: ['Entity'], pattern: /@Entity\(/ },
    tables: (file) =>
      classTables(file, /@Entity\(/, /@Entity\(\s*(?:\{\s*(?:name|tableName):\s*)?["'](\w+)/, snakeCase),
  },
  {
    name: 'Drizzle',
    sign: { files: SCRIPTS, identifiers: ['drizzle'], pattern: /from ["']drizzle-orm/ },
    tables: (file) => matchedTables(file, new RegExp(`${ASSIGNED}\\w+Table\\(\\s*${QUOTED}`, 'g')),
  },
  {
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
  },
  {
    name: 'Mongoose',
    sign: { files: SCRIPTS, identifiers: ['mongoose'], pattern: /\bmodel(?:<.*>)?\(\s*["']\w+["'],/ },
    tables: (file) =>
      matchedTables(file, new RegExp(`${ASSIGNED}model(?:<.*>)?\\(\\s*${QUOTED},`, 'g')).map((found) => ({
        ...found,
        table: pluralize(found.table.toLowerCase()),
      })),
  },
  {
    name: 'Active Record',
    sign: {
      files: /\.rb$/,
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
  },
  {
    name: 'Eloquent',
    sign: {
      files: /\.php$/,
      identifiers: ['Model', 'Authenticatable', 'Pivot'],
      pattern: /^class \w+ extends (?:Model|Authenticatable|Pivot)\b/m,
    },
    tables: (file) =>
      classTables(
        file,
        /^class \w+ extends (?:Model|Authenticatable|Pivot)\b/m,
        /\$table = ["'](\w+)/,
        pluralSnakeCase,
      ),
  },
  {
    name: 'JPA',
    sign: { files: JVM, identifiers: ['Entity'], pattern: /@Entity\b/ },
    tables: (file) => classTables(file, /@Entity\b/, /@Table\([^)]*?name\s*=\s*"(\w+)/, snakeCase),
  },
  {
    name: 'Entity Framework',
    sign: { files: CSHARP, identifiers: ['DbSet'], pattern: /\bDbSet</ },
    tables: (file) => matchedTables(file, /\bDbSet<(?<model>\w+)>\??\s+(?<table>\w+)/g),
    access: ({ table }) => ({ identifier: table, pattern: new RegExp(`(?:[cC]ontext|[dD]b)\\.${table}\\b`, 'g') }),
  },
  {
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
  },
  {
    name: 'Diesel',
    sign: { files: RUST, identifiers: ['table'], pattern: /\btable! \{/ },
    tables: (file) => matchedTables(file, /(?<=\btable! \{[^{}]{0,300}?)\b(?<table>\w+) \([\w, ]+\) \{/g),
    access: ({ table }) => ({ identifier: table, pattern: new RegExp(`\\b${table}::(?:table|dsl)\\b`, 'g') }),
  },
  {
    name: 'SQL',
    sign: {
      files: /\.(?:sql|[cm]?[jt]s|py|rb|php|go|rs|java|kt|cs|exs)$/,
      identifiers: ['table'],
      pattern: /\bcreate[ _]?table\b|Schema::create\(/i,
    },
    tables: (file) =>
      matchedTables(
        file,
        /(?:\bCREATE TABLE(?: IF NOT EXISTS)? (?:["`[]?\w+["`\]]?\.)?["`[]?|\bcreate_?table(?:IfNotExists)?[( ]\s*["':]|\bcreate table\(:|Schema::create\(\s*["'])(?<table>\w+)(?=["'`\]]|\s*[(),]| do\b)/gi,
      ),
  },
];
