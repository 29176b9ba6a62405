// Finds what other projects may use: what entry files export or modifiers make public, and the types that those expose.

import { isData, isType } from '../../../core/definitions.ts';
import { declarationOf, type Graph, hasTrait } from '../../../engine/graph/graph.ts';
import { containerOf } from '../../../engine/graph/hierarchy.ts';
import { filesOf } from '../../../engine/graph/members.ts';
import { type Sym, symbolsIn } from '../../../engine/graph/symbol.ts';
import type { Values } from '../../../engine/graph/value.ts';
import { deadCodeRulesOf } from '../../../engine/graph/visibility.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { OP } from '../../../languages/expression.ts';
import { publishedFamilies } from '../entry-points.ts';
import { addTo, isOwnCode, perGraph } from '../pass.ts';
import { isInProgram, isPackageFile } from './file-kinds.ts';
import { loadingOf } from './loading.ts';
import { surveyOf } from './survey.ts';

const MAX_DEPTH = 5;

/** Whether the file is part of a library, so that its `public` definitions are visible to other projects. */
const isInLibrary = (graph: Graph, file: IndexedFile): boolean =>
  !deadCodeRulesOf(file).internalFolders?.test(file.path) && !isInProgram(graph, file);

export const publicApi = perGraph(async (pass): Promise<ReadonlySet<Sym>> => {
  const { graph, pace } = pass;
  const [{ entered }, { documented }] = [await loadingOf(pass), await surveyOf(pass)];
  const published = await publishedFamilies(pass);
  const [offering, offered] = [new Set(entered), new Set<Sym>()];
  const offer = (values: Values, depth = 0): void => {
    for (const value of depth > MAX_DEPTH ? [] : values) {
      if ('symbol' in value) offered.add(value.symbol);
      if ('holds' in value) offer(value.holds.flat(), depth + 1);
      if (value.kind === 'module') for (const file of filesOf(graph, value.module)) offering.add(file);
      if (value.kind !== 'shape') continue;
      const links = graph.links(value.file);
      for (const part of links.operands(value.expressionId))
        offer(graph.evaluate(value.file, links.op(part) === OP.property ? links.operands(part)[0] : part), depth + 2);
    }
  };

  const members = new Map<Sym, Sym[]>();
  for (const file of graph.files.filter(isOwnCode)) {
    const byModifiers = deadCodeRulesOf(file).api === 'modifiers' && isInLibrary(graph, file);
    const { packages } = deadCodeRulesOf(file);
    const byDocs = published.has(file.language.linking?.family) && packages !== undefined && isInLibrary(graph, file);
    if (byDocs && isPackageFile(file)) offering.add(file);
    for (const symbol of symbolsIn(file)) {
      const { name, parent } = symbol.definition;
      if (byDocs && name === packages.exportList)
        for (const site of graph.links(file).sites())
          if (site.from === symbol.index) offer(graph.evaluate(file, site.expressionId));
      if (!hasTrait(graph, symbol, 'exported')) continue;
      const container = containerOf(graph, symbol);
      if (container) addTo(members, container, symbol);
      else if (byModifiers || (byDocs && parent < 0 && documented.has(name))) offered.add(symbol);
      await pace();
    }
  }
  for (const file of offering) {
    const { exports, imports } = graph.links(file).stored;
    if (deadCodeRulesOf(file).api !== 'entries') continue;
    // A module's own imports are not part of its API.
    if (deadCodeRulesOf(file).packages && !isPackageFile(file)) {
      for (const symbol of symbolsIn(file))
        if (symbol.definition.parent < 0 && hasTrait(graph, symbol, 'exported')) offered.add(symbol);
      continue;
    }
    const own = exports
      .filter(([name]) => !isPackageFile(file) || !name.startsWith('_'))
      .map(([, expressionId]) => expressionId);
    const passedOn = imports
      .filter(({ wildcard }) => wildcard && wildcard !== 'imported')
      .map(({ expressionId }) => expressionId);
    for (const expressionId of [...own, ...passedOn]) {
      offer(graph.evaluate(file, expressionId));
      await pace();
    }
  }
  for (const symbol of offered) {
    const { kind } = symbol.definition;
    const { value, bases = [], fields } = declarationOf(graph, symbol);
    // In a program, a library calls the members only of the types that it loads itself.
    const offersMembers = entered.has(symbol.file) || !isInProgram(graph, symbol.file);
    if (offersMembers && (isType(kind) || isData(kind)))
      for (const member of members.get(symbol) ?? []) offered.add(member);
    for (const expressionId of [value, fields, ...bases]) offer(graph.evaluate(symbol.file, expressionId));
    await pace();
  }
  return offered;
});
