// Finds the templates that a name in code or in another template means, and the helpers that a name in a template means.
import { groupBy } from '../../core/group-by.ts';
import { helperName, templateKey } from '../../languages/template-names.ts';
import { exportsGlobal } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { filesUsing, type Graph, linkingOf } from './graph.ts';
import { moduleMember } from './members.ts';
import { sharedFolders } from './namespaces.ts';
import { parentOf, type Sym, symbolsIn } from './symbol.ts';
import { named, type Values } from './value.ts';

/** A repository may hold several applications that reuse a name, so the templates nearest to `from` win. */
export function templatesNamed(graph: Graph, from: IndexedFile, reference: string): Values {
  // If a template's language was detected from its text alone, code in any language may render it. A template that
  // extends its own name refers to a library's template.
  const candidates = filesUsing(graph, exportsGlobal(templateKey(reference))).filter(
    (file) => file !== from && (linkingOf(file).family === linkingOf(from).family || file.language.recognises),
  );
  const paths = [...groupBy(candidates, ({ language }) => language.findTemplates)].flatMap(
    ([find, files]) =>
      find?.(
        reference,
        from.path,
        files.map(({ path }) => path),
      ) ?? [],
  );
  const nearest = paths.reduce((most, path) => Math.max(most, sharedFolders(path, from.path)), 0);
  const found = new Set(paths.filter((path) => sharedFolders(path, from.path) === nearest));
  return named(candidates.flatMap((file) => (found.has(file.path) && symbolsIn(file)[0]) || []));
}

/** The functions that are registered for templates under a name, which need not be their own. */
export function helpersNamed(graph: Graph, name: string): Sym[] {
  return (['function', 'filter', 'test', 'tag'] as const)
    .map((kind) => helperName(kind, name))
    .flatMap((global) =>
      filesUsing(graph, exportsGlobal(global)).flatMap(
        (file) => moduleMember(graph, { files: [file.path] }, global, file) ?? [],
      ),
    )
    .flatMap((value) => (value.kind === 'symbol' ? value.symbol : []));
}

/** For a block, the template or macro with which it is rendered. Any other symbol stands for itself. */
export function renderedWith(symbol: Sym): Sym {
  const parent = symbol.definition.kind === 'section' && symbol.file.language.role === 'template' && parentOf(symbol);
  return parent ? renderedWith(parent) : symbol;
}
