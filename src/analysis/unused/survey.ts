// One reading of all the text, for what the graph does not hold: files named in strings and settings, names that the
// docs offer, and the beginnings of names that code puts together.
import { importsOf } from '../../graph/imports.ts';
import type { IndexedFile } from '../../indexer/snapshot.ts';
import { joinPath } from '../../languages/paths.ts';
import { fileName, folderOf } from '../../workspace/paths.ts';
import { stemOf } from '../entry-points.ts';
import { addTo, linesOf, type Pass, perGraph } from '../pass.ts';
import { isCommentLine } from './conventions.ts';

interface Survey {
  /** `build`: by a setting or by code other than a test. `aside`: only by docs or tests. */
  named: Map<IndexedFile, 'build' | 'aside'>;
  /** Those with a `#!` line. */
  scripts: Set<IndexedFile>;
  /** Names that the docs write as code. */
  documented: Set<string>;
  /** As `visit_` in `getattr(self, 'visit_' + kind)`. */
  prefixes: Set<string>;
}

const PATH = /[\w@$./[\]-]+/g;
const QUOTED_PATH = /["'`]([\w@./[\]-]+)(?=["'`:?*{$%])/g;
const PREFIX = /["'`](\w{2,40})(?:(?<=_)["'`]|["'`] ?\+|%s|\$?\{)/g;
const DOCUMENTED = /(?<=[`.]|:: )[A-Za-z]\w*|\b[A-Za-z][a-z\d]*[A-Z_]\w*/g;
const WHOLE_MODULE = /automodule::|^:::/;
const PATH_ENDING = /\.(?:[cm]?[jt]sx?|py|rs|go|java)$/;

/** Text that may refer to code: no lock files, tables or change logs. */
export function mayNameCode({ path, purpose, language }: IndexedFile): boolean {
  return /\.(?:html?|ipynb)$/.test(path) || (language.role !== 'data' && purpose !== 'data' && purpose !== 'log');
}

/** Gives the files that a word such as `./worker.js`, `src/cli`, `shop.jobs.run` or `./locales/` may stand for. */
function fileFinder({ graph }: Pass): (word: string, from: IndexedFile, isOpen: boolean) => IndexedFile[] {
  const [byName, byFolder] = [new Map<string, IndexedFile[]>(), new Map<string, IndexedFile[]>()];
  for (const file of graph.files.filter(({ purpose }) => purpose === 'source')) {
    addTo(byName, fileName(stemOf(file.path)), file);
    addTo(byFolder, fileName(folderOf(file.path)), file);
  }
  const ending = (stem: string): IndexedFile[] =>
    byName.get(fileName(stem))?.filter(({ path }) => `/${stemOf(path)}`.endsWith(`/${stem}`)) ?? [];
  const inFolder = (folder: string): IndexedFile[] =>
    byFolder.get(fileName(folder))?.filter(({ path }) => `/${folderOf(path)}`.endsWith(`/${folder}`)) ?? [];
  return (word, from, isOpen) => {
    const tail = word.replace(/^(?:\.{0,2}\/)+/, '').replace(/^(?:dist|build|lib|out)\/(?=.)/, '');
    if (isOpen) {
      if (word.startsWith('.') && word.endsWith('/')) {
        const folder = joinPath(folderOf(from.path), word);
        return graph.files.filter(({ path }) => folder && path.startsWith(`${folder}/`));
      }
      return word.endsWith('.') ? inFolder(word.slice(0, -1).replaceAll('.', '/')) : [];
    }
    if (PATH_ENDING.test(word) || word.includes('/')) {
      const found = ending(PATH_ENDING.test(tail) ? stemOf(tail) : tail);
      const near = found.filter(({ path }) => stemOf(path) === stemOf(joinPath(folderOf(from.path), word)));
      return near.length > 0 ? near : found.length > 0 ? found : ending(stemOf(tail));
    }
    const parts = word.split('.').filter(Boolean);
    const modules = parts.length > 1 ? [parts, parts.slice(0, -1)] : word.startsWith('.') ? [parts] : [];
    return modules.flatMap((module) => ending(module.join('/'))).filter(({ language }) => language.name === 'Python');
  };
}

export const surveyOf = perGraph(async (pass): Promise<Survey> => {
  const { graph, pace } = pass;
  const survey: Survey = { named: new Map(), scripts: new Set(), documented: new Set(), prefixes: new Set() };
  const find = fileFinder(pass);
  for await (const [file, lines] of linesOf(pass, graph.snapshot.files.filter(mayNameCode))) {
    const isCode = file.facts.summary.namespaces !== undefined && file.language.name !== 'Shell';
    const isProse = file.language.role === 'prose';
    const specifiers = new Set(isCode ? importsOf(graph, file).map(({ specifier }) => specifier) : []);
    if (lines[0]?.startsWith('#!/')) survey.scripts.add(file);
    for (const [index, text] of lines.entries()) {
      if (index % 64 === 0) await pace();
      if (isCode && (!/["'`]/.test(text) || isCommentLine(text))) continue;
      if (isProse) for (const [name] of text.matchAll(DOCUMENTED)) survey.documented.add(name);
      if (isCode && file.purpose === 'source')
        for (const [, prefix = ''] of text.matchAll(PREFIX)) survey.prefixes.add(prefix);
      const by = file.purpose === 'test' || (isProse && !WHOLE_MODULE.test(text)) ? 'aside' : 'build';
      for (const match of text.matchAll(isCode ? QUOTED_PATH : PATH)) {
        const word = match[1] ?? match[0];
        if (word.length > 300 || !/[./]/.test(word) || specifiers.has(word)) continue;
        const isOpen = isCode && /[./]$/.test(word);
        for (const other of find(isCode ? word : word.replace(/\.$/, ''), file, isOpen))
          if (other !== file && survey.named.get(other) !== 'build') survey.named.set(other, by);
        await pace();
      }
    }
  }
  return survey;
});
