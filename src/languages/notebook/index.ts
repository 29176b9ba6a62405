// Jupyter notebooks. They are read in the form that `view.ts` shows: cells of code and prose, without outputs.
import { blank } from '../forms.ts';
import type { HostFile } from '../host.ts';
import type { Language } from '../language.ts';
import { python } from '../python/index.ts';
import { shownCells } from './cells.ts';
import { view } from './view.ts';

/**
 * A first line such as `%%bash` switches the cell to another language, unless it only runs or times the Python below
 * it.
 */
const OTHER_LANGUAGE = /^\s*%%(?!time\b|timeit\b|capture\b|prun\b|debug\b)/;
/** `%magic`, `!command` and `name?`, with their continuation lines, and an assignment's target if there is one. */
const COMMAND = /^([ \t]*(?:[\w, ]{1,80}= *)?)((?:%%?[a-z]|!(?!=)|\?)(?:.*\\\n)*.*|[\w.]+\?\??$)/gm;

/** Puts a Python statement of the same length in place of each of IPython's commands. */
function withoutCommands(code: string): string {
  return code
    .replace(
      /^([ \t]*)(%time(?:it)? +)(?!-)(?=\S)/gm,
      (_, indent: string, magic: string) => indent + '0;'.padEnd(magic.length),
    )
    .replace(COMMAND, (_, before: string, command: string) => `${before}0${blank(command.slice(1))}`);
}

async function read(file: HostFile): Promise<void> {
  const cells = shownCells(file.text);
  if (cells.length === 0 && file.text.trim())
    file.error(0, 'it is not a notebook in format 4, so it is searched as text');
  for (const { number, language, heading, content } of cells) {
    const text = file.text.slice(content.start, content.end);
    if (!text) continue;
    const title = language === 'markdown' ? /^#+ +(.+)/m.exec(text)?.[1] : undefined;
    const name = title ? `cell ${number}: ${title}` : `cell ${number}`;
    file.comment(heading);
    if (language === 'markdown') file.mark(content, 'prose');
    const cell = file.add(file.root, content, (node, out) => {
      out.define(node, node, 'section', { name });
      out.entryPoint();
    });
    if (language === 'python' && !OTHER_LANGUAGE.test(text))
      await file.embed(cell, python, content, { code: withoutCommands(text) });
    else if (!/^(?:python|markdown|raw)$/.test(language))
      file.unread(content.start, `cells in ${language} are searched as text`);
  }
}

export const notebook: Language = {
  name: 'Jupyter notebook',
  files: ['.ipynb'],
  role: 'code',
  view,
  host: { read },
  linking: python.linking,
};
