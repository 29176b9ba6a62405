// Finds the lines that write a record held in a variable, such as `order.save()` and `session.add(order)`. They do not
// name the model, so it is inferred from the variable's type, its assigned value, or else its name.
import { groupBy } from '../../../core/group-by.ts';
import { squash, wordsOf } from '../../../core/words.ts';
import type { Orm } from '../../../ecosystems/frameworks/shared/orms.ts';
import { OP } from '../../../languages/expression.ts';
import { SITE } from '../../indexer/links.ts';
import type { IndexedFile } from '../../indexer/snapshot.ts';
import { type Graph, memoizePerGraph } from '../graph.ts';
import { supertypesOf } from '../hierarchy.ts';
import { contents } from '../members.ts';
import type { Sym } from '../symbol.ts';
import { matchedLines } from './data-use.ts';
import { type Table, tablesOf } from './tables.ts';
import { filesHolding, linesIn, textOf } from './texts.ts';

interface Write {
  file: IndexedFile;
  line: number;
}

/** The assignment is looked for in this many lines above the write, unless the variable is a field. */
const LINES_ABOVE = 80;
/** The usual names of a session or a repository. A set's `add` writes no table. */
const STORE = '(?:[sS]ession|\\b(?:db|DB|tx|em)|[mM]anager|[rR]epo(?:sitory)?|[cC]ontext)(?:\\(\\))?';
const VARIABLE = '[@$]?\\w+';

/** The types that the linker finds for what the method is called on. */
function receiverTypes(graph: Graph, { file, line }: Write, method: string): Sym[] {
  const links = graph.links(file);
  return links
    .sites(method)
    .filter((site) => site.line === line)
    .flatMap(({ kind, expressionId }) => {
      const member = kind === SITE.call ? (links.operands(expressionId)[0] ?? 0) : expressionId;
      const values = links.op(member) === OP.member ? graph.evaluate(file, links.operands(member)[0]) : [];
      return contents(graph, values).flatMap((value) => (value.kind === 'instance' ? value.symbol : []));
    });
}

/** Returns the part of the variable's nearest assignment or declaration in which to look for its model's name. */
function originOf(lines: readonly string[], line: number, variable: string): string {
  const name = `(?<![\\w@$])${variable.replace('$', '\\$')}\\b`;
  const pattern = new RegExp(`${name}(?:, \\w+)?(?: (?:\\|\\||:)?= | in |: | \\*(?=\\w))(.+)|\\b([A-Z]\\w+) ${name}`);
  const above = lines.slice(Math.max(0, line - LINES_ABOVE), line).reverse();
  for (const text of variable.startsWith('@') ? [...above, ...lines] : above) {
    const [, after, before] = pattern.exec(text) ?? [];
    if (after ?? before) return after ?? before ?? '';
  }
  return '';
}

function tableOfVariable(byModel: ReadonlyMap<string, Table>, origin: string, variable: string): Table | undefined {
  const stated = origin.match(/\b[A-Z]\w+/g)?.find((name) => byModel.has(squash(name)));
  if (stated) return byModel.get(squash(stated));
  // `old_line_item` is a `LineItem` rather than an `Item`.
  const words = wordsOf(variable);
  return words.map((_, start) => byModel.get(words.slice(start).join(''))).find(Boolean);
}

const writesByTable = memoizePerGraph(async (graph, orm: Orm) => {
  const { files = /$^/, methods = [], storeMethods = [] } = orm.records ?? {};
  const tables = (await tablesOf(graph)).filter((table) => table.orm === orm);
  const byModel = new Map(tables.flatMap((table) => (table.model ? [[squash(table.model), table] as const] : [])));
  const bySymbol = new Map(tables.map((table) => [table.symbol, table]));
  const anyOf = (names: readonly string[]): string => `(?:${names.join('|') || '$^'})`;
  const pattern = new RegExp(
    [
      `${STORE}\\s*\\.${anyOf(storeMethods)}\\(\\s*&?(?:\\w+\\.)*(?<passed>\\w+)\\s*[,)]`,
      // Without a receiver it is the model's own method, in a language that lets `self` be left out.
      `(?:(?<![\\w@$])(?<receiver>${VARIABLE})[&?]?(?:\\.|->)|(?<![\\w.:>@$]))(?<method>${anyOf(methods)}!?)(?![\\w?:])`,
    ].join('|'),
    'g',
  );
  const code = graph.files.filter(({ path, purpose }) => files.test(path) && purpose !== 'vendored');
  const writes: (Write & { table: Table | undefined })[] = [];
  for (const file of filesHolding(code, [...methods, ...storeMethods])) {
    const lines = await linesIn(graph, file);
    for (const { line, match } of matchedLines(await textOf(graph, file), pattern)) {
      const { passed, receiver, method } = match.groups ?? {};
      const types = method ? receiverTypes(graph, { file, line }, method) : [];
      const variable = passed ?? receiver;
      const table =
        types.length > 0 || !variable
          ? types
              .flatMap((type) => [type, ...supertypesOf(graph, type)])
              .map((type) => bySymbol.get(type))
              .find(Boolean)
          : tableOfVariable(byModel, originOf(lines, line, variable), variable);
      writes.push({ file, line, table });
    }
  }
  return groupBy(writes, ({ table }) => table);
});

export async function recordWrites(graph: Graph, table: Table): Promise<Write[]> {
  return (table.orm.records && (await writesByTable(graph, table.orm)).get(table)) ?? [];
}
