// Sorts definitions into used, unused, and exempt for a stated reason. Any doubt counts as a use.
import { resolveSite } from '../../../engine/graph/sites.ts';
import type { Sym } from '../../../engine/graph/symbol.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { addTo, type Pass } from '../pass.ts';
import { defaultExportsInUse } from './default-exports.ts';
import { cheapReason, costlyReason, REASON, type Reason } from './exempt.ts';
import { mentioned } from './mentions.ts';
import { publicApi } from './public-api.ts';
import { surveyOf } from './survey.ts';
import { mayUse } from './uses.ts';

interface Verdicts {
  unused: Set<Sym>;
  spared: Map<Reason, number>;
}

/** `outside` says where a use must be in order to count: outside the definition itself, or outside its file. */
export async function judge(pass: Pass, symbols: readonly Sym[], outside: 'definition' | 'file'): Promise<Verdicts> {
  const { graph, pace } = pass;
  const verdicts: Verdicts = { unused: new Set(), spared: new Map() };
  if (symbols.length === 0) return verdicts;
  const spares = (reason: Reason | undefined): boolean =>
    reason !== undefined && !!verdicts.spared.set(reason, (verdicts.spared.get(reason) ?? 0) + 1);
  // After a syntax error, a definition's range may wrongly include its own callers.
  const isOwn = ({ file: own, definition }: Sym, file: IndexedFile, line: number): boolean =>
    own === file &&
    (outside === 'file' ||
      (definition.startLine <= line && line <= (file.facts.summary.flaw ? definition.line : definition.endLine)));
  const api = await publicApi(pass);
  const importedByDefault = await defaultExportsInUse(pass);
  const open = new Map<string, Sym[]>();
  for (const symbol of symbols) {
    if (importedByDefault.has(symbol)) continue;
    if (!spares(api.has(symbol) ? REASON.api : cheapReason(graph, symbol))) addTo(open, symbol.definition.name, symbol);
    await pace();
  }

  // Only uses of the names still in question are resolved, which is a small part of the graph. That is enough, because
  // a use under an alias starts at an import or export that spells the name. Default exports are the exception, and
  // `defaultExportsInUse` covers them.
  for (const file of graph.files) {
    for (const site of graph.links(file).sites()) {
      const named = open.get(site.name);
      if (!named?.length) continue;
      const resolution = resolveSite(graph, file, site);
      // Several definitions may share a line, so for a use in the same file its place in the outline decides.
      const isInside = (symbol: Sym): boolean =>
        isOwn(symbol, file, site.line) && (outside === 'file' || site.from >= symbol.index);
      open.set(
        site.name,
        named.filter((symbol) => isInside(symbol) || !mayUse(graph, file, site, resolution, symbol)),
      );
      await pace();
    }
    await pace();
  }

  const [survey, stack] = [await surveyOf(pass), await pass.stack()];
  const suspects: Sym[] = [];
  for (const symbol of [...open.values()].flat()) {
    const { handled, guarded } = stack.routesOf(symbol);
    const isRouted = handled.length + guarded.length + stack.into(symbol).length > 0;
    if (!spares(isRouted ? REASON.route : costlyReason(graph, symbol, survey))) suspects.push(symbol);
    await pace();
  }
  const named = await mentioned(pass, suspects, isOwn);
  for (const symbol of suspects) if (!spares(named.get(symbol))) verdicts.unused.add(symbol);
  return verdicts;
}
