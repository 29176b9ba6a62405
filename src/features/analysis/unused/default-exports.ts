// A default export is used without its name: the importer picks one, or hands the whole module to a loader.
import { importsOf } from '../../../engine/graph/imports.ts';
import { moduleMember } from '../../../engine/graph/members.ts';
import type { Sym } from '../../../engine/graph/symbol.ts';
import { OP } from '../../../languages/expression.ts';
import { perGraph } from '../pass.ts';

export const defaultExportsInUse = perGraph(async ({ graph, pace }): Promise<ReadonlySet<Sym>> => {
  const used = new Set<Sym>();
  for (const file of graph.files) {
    const links = graph.links(file);
    for (const { expressionId, files } of importsOf(graph, file)) {
      // An auto-import or a component tag also uses a default export under a name of its own.
      if (links.op(expressionId) === OP.free)
        for (const value of graph.evaluate(file, expressionId)) if (value.kind === 'symbol') used.add(value.symbol);
      if (links.op(expressionId) !== OP.module && links.name(expressionId) !== 'default') continue;
      const module = { files: files.map(({ path }) => path) };
      for (const value of moduleMember(graph, module, 'default', file) ?? [])
        if (value.kind === 'symbol') used.add(value.symbol);
    }
    await pace();
  }
  return used;
});
