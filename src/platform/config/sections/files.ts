// The setting with which a repository states what its files are for.
import { z } from 'zod';

export const PURPOSES = [
  'source',
  'test',
  'example',
  'vendored',
  'generated',
  'template',
  'translation',
  'migration',
  'docs',
  'log',
  'settings',
  'data',
] as const;

export const project = {
  files: z
    .partialRecord(z.enum(PURPOSES), z.array(z.string()))
    .default({})
    .describe('Patterns as in .gitignore, by what the files are for. They overrule what a path suggests'),
};
