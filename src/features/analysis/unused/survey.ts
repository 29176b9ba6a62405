// Scans all text once for what the graph does not hold: files named in strings and settings, names that the docs
// describe, and the parts of names that code builds at run time.

import { importsOf } from '../../../engine/graph/imports.ts';
import { deadCodeRulesOf } from '../../../engine/graph/visibility.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { linesOfFiles, perGraph } from '../pass.ts';
import { isCommentLine, MINIFIED_LINE } from './file-kinds.ts';
import { fileFinder, filesBelow } from './named-files.ts';

export interface Survey {
  /**
   * The files that some text names. `build` means by a setting or by code other than a test, and `aside` only by docs
   * or tests.
   */
  named: Map<IndexedFile, 'build' | 'aside'>;
  /** The files with a `#!` line. */
  scripts: Set<IndexedFile>;
  /** Names that the docs write as code. */
  documented: Set<string>;
  /** The prefixes of computed names, such as `visit_` in `getattr(self, 'visit_' + kind)`. */
  prefixes: Set<string>;
  /** The suffixes of computed names, such as `_url` in `send("#{kind}_url")`. */
  suffixes: Set<string>;
  /** The beginnings and endings that macros paste, as `fs_` in `fs_##name`. */
  pasted: { starts: Set<string>; ends: Set<string> };
}

const PATH = /[\w@$./[\]-]+/g;
const QUOTED_PATH = /["'`]([\w@./[\]-]+)(?=["'`:?*{$%])/g;
const PREFIX = /["'`](\w{2,40})(?:(?<=_)["'`]|["'`] ?(?:\+|\. ?[$\w])|%s|[$#]?\{|\$\w)/g;
const SUFFIX = /(?:\}|%s|[+.] ?["'`])(_\w{2,40}[?!=]?)["'`]/g;
const DOCUMENTED = /(?<=[`.]|:: )[A-Za-z]\w*|\b[A-Za-z][a-z\d]*[A-Z_]\w*/g;
const WHOLE_MODULE = /automodule::|^:::/;

/** Text that may refer to code: no lock files, tables or change logs. */
export function mayNameCode({ path, purpose, language }: IndexedFile): boolean {
  return (
    /\.(?:html?|ipynb)$/.test(path) || (language.role !== 'data' && !['data', 'log', 'translation'].includes(purpose))
  );
}

export const surveyOf = perGraph(async (pass): Promise<Survey> => {
  const { graph, pace } = pass;
  const survey: Survey = {
    named: new Map(),
    scripts: new Set(),
    documented: new Set(),
    prefixes: new Set(),
    suffixes: new Set(),
    pasted: { starts: new Set(), ends: new Set() },
  };
  const find = fileFinder(graph);
  for await (const [file, lines] of linesOfFiles(pass, graph.snapshot.files.filter(mayNameCode))) {
    const { readAsText, pastedParts, loadsFolder } = deadCodeRulesOf(file);
    const isCode = file.facts.summary.namespaces !== undefined && !readAsText;
    const isProse = file.language.role === 'prose';
    const specifiers = new Set(isCode ? importsOf(graph, file).map(({ specifier }) => specifier) : []);
    const name = (other: IndexedFile, by: 'build' | 'aside'): void => {
      if (other !== file && survey.named.get(other) !== 'build') survey.named.set(other, by);
    };
    if (lines[0]?.startsWith('#!/')) survey.scripts.add(file);
    for (const [index, text] of lines.entries()) {
      if (index % 64 === 0) await pace();
      for (const [part, start] of pastedParts ? text.matchAll(pastedParts) : [])
        survey.pasted[start ? 'starts' : 'ends'].add(part);
      if (isCode && (!/["'`]/.test(text) || isCommentLine(text))) continue;
      if (isProse) for (const [name] of text.matchAll(DOCUMENTED)) survey.documented.add(name);
      if ((isCode || readAsText) && (file.purpose === 'source' || file.language.role === 'template')) {
        for (const [, prefix = ''] of text.matchAll(PREFIX)) survey.prefixes.add(prefix);
        for (const [, suffix = ''] of text.matchAll(SUFFIX)) survey.suffixes.add(suffix);
      }
      const by = file.purpose === 'test' || (isProse && !WHOLE_MODULE.test(text)) ? 'aside' : 'build';
      // A minified line holds a whole program, so its other strings have nothing to do with the loader.
      const isLoader = text.length < MINIFIED_LINE && loadsFolder?.test(text);
      for (const match of text.matchAll(isCode ? QUOTED_PATH : PATH)) {
        const word = match[1] ?? match[0];
        if (word.length > 300 || specifiers.has(word)) continue;
        if (isLoader) for (const other of filesBelow(graph, file, word)) name(other, by);
        if (!/[./-]/.test(word)) continue;
        const end = match.index + match[0].length;
        for (const other of find(word, file, isCode ? text.slice(end, end + 80) : undefined)) name(other, by);
        await pace();
      }
    }
  }
  return survey;
});
