// Twig. It has Jinja's syntax, but `.name` may also call a getter such as `getName()`.
import { capitalised } from '../../core/phrases.ts';
import { readJinja } from '../jinja/read.ts';
import type { Language } from '../language.ts';
import { folderAndFile } from '../template/definitions.ts';
import { searchIn } from '../template/lookup.ts';

function memberNames(name: string): string[] {
  return [name, `$${name}`, ...['get', 'is', 'has'].map((prefix) => prefix + capitalised(name))];
}

export const twig: Language = {
  name: 'Twig',
  files: ['.twig'],
  role: 'template',
  host: { read: async (file) => readJinja(file, memberNames), nameOf: folderAndFile },
  linking: { family: 'php', visibility: 'exports', readingCalls: true },
  findTemplates: searchIn('templates?|views'),
};
