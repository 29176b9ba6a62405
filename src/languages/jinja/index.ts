// Django templates and Jinja, which are rendered by Python, and Nunjucks, which is rendered by JavaScript.
import type { Language, Layout, Resolver } from '../language.ts';
import { folderAndFile } from '../template/definitions.ts';
import { searchIn } from '../template/lookup.ts';
import { readJinja } from './read.ts';

/** Finds the library that `{% load %}` names. */
function resolver(layout: Layout): Resolver {
  return (name) => {
    const files = layout.named(`${name}.py`).filter((path) => `/${path}`.endsWith(`/templatetags/${name}.py`));
    return files.length > 0 ? { files } : undefined;
  };
}

export const jinja: Language = {
  name: 'Jinja',
  files: ['.jinja', '.jinja2', '.j2', '.djhtml'],
  role: 'template',
  host: { read: async (file) => readJinja(file, (name) => [name]), nameOf: folderAndFile },
  linking: { family: 'python', visibility: 'exports', resolver, readingCalls: true },
  findTemplates: searchIn('templates?|jinja2|views|_includes|_layouts'),
};

export const nunjucks: Language = {
  ...jinja,
  name: 'Nunjucks',
  files: ['.njk', '.nunjucks'],
  linking: { family: 'javascript', visibility: 'exports' },
};

export const jinjaHtml: Language = {
  ...jinja,
  files: ['.html', '.htm'],
  recognises: (text) => /\{%[-+]?\s*[a-z]\w*\s/.test(text),
};

/** A file in a `templates` folder is a template even without tags, unless it has the syntax of Thymeleaf or JSP. */
export const jinjaInFolder: Language = {
  ...jinja,
  files: ['.html', '.htm', '.txt', '.xml'],
  folders: /(?:^|\/)templates\//,
  recognises: (text) => /\{[{%]/.test(text) || !/\sth:\w|<%|<#|\$\{/.test(text),
};
