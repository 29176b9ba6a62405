// The `cypher` report: a read-only query over the graph, within a time limit.
import type { Call } from '../../../core/call.ts';
import { LoreError } from '../../../core/errors.ts';
import { count } from '../../../core/phrases.ts';
import { clip } from '../../../core/text.ts';
import { type PathFilter, pathFilter } from '../../../platform/workspace/path-filter.ts';
import type { Project } from '../../../project/project.ts';
import { graphGaps, whileIndexing } from '../coverage.ts';
import { openPass, type Pass, pacer } from '../pass.ts';
import type { Finding, Report, ReportRequest } from '../report.ts';
import { Matcher, type Row } from './match.ts';
import { parseQuery } from './parse.ts';
import { LABELS, NODE_PROPERTIES, type Query, RELATIONS, type Scalar } from './syntax.ts';
import { identityOf, order, shown, type Value } from './values.ts';

export interface QueryRow extends Finding {
  /** One for each column. A node is given as its reference. */
  values: Scalar[];
}

export interface QueryResult extends Report<QueryRow> {
  columns: string[];
}

interface Group {
  values: Scalar[];
  /** For each column, the values that `count(DISTINCT …)` has seen. */
  met: Set<string>[];
}

const DEFAULT_SECONDS = 10;
/** The limit on rows and distinct counted values that are held at once. */
const MAX_HELD = 200_000;
const NARROW = "Start from a name or path, as in (f {name: 'flush'}), use fewer hops, or add LIMIT without ORDER BY";
const USAGE = `Give a query, such as MATCH (a:Function)-[:CALLS*1..3]->(b {name: 'flush'}) RETURN a LIMIT 20. Labels: ${LABELS.join(', ')}. Relationships: ${RELATIONS.join(', ')}. Properties: ${NODE_PROPERTIES.join(', ')}.`;

async function rowsOf(pass: Pass, query: Query, inScope: PathFilter): Promise<Scalar[][]> {
  const { columns, skip, limit } = query;
  const counts = columns.some((column) => column.count);
  const groups = new Map<string | number, Group>();
  const [matcher, row]: [Matcher, Row] = [new Matcher(pass), new Map()];
  let held = 0;
  await matcher.each(query.matches, query.where, inScope, row, async () => {
    const values: Value[] = [];
    for (const { value } of columns) values.push(value ? await matcher.evaluate(value, row) : true);
    const keys = values.filter((_, index) => !columns[index]?.count);
    const key = counts || query.distinct ? keys.map(identityOf).join('\0') : groups.size;
    let group = groups.get(key);
    if (!group) {
      group = { values: values.map((value, index) => (columns[index]?.count ? 0 : shown(pass.graph, value))), met: [] };
      groups.set(key, group);
      held++;
    }
    for (const [index, value] of values.entries()) {
      const how = columns[index]?.count;
      if (!how || value === null) continue;
      if (how === 'distinct') {
        group.met[index] ??= new Set();
        if (group.met[index].has(identityOf(value))) continue;
        group.met[index].add(identityOf(value));
        held++;
      }
      group.values[index] = Number(group.values[index]) + 1;
    }
    if (held > MAX_HELD) throw new LoreError('refused', `The query gives over ${count(MAX_HELD, 'row')}. ${NARROW}.`);
    return !counts && query.order.length === 0 && groups.size >= skip + limit;
  });
  if (groups.size === 0 && columns.every((column) => column.count))
    groups.set('', { values: columns.map(() => 0), met: [] });
  const rows = [...groups.values()].map(({ values }) => values);
  return (await sorted(pass, rows, query)).slice(skip, skip + limit);
}

/** A merge sort, since one call of `sort` on this many rows would hold up other requests. */
async function sorted(pass: Pass, rows: Scalar[][], query: Query): Promise<Scalar[][]> {
  const compare = (a: Scalar[], b: Scalar[]): number =>
    query.order.reduce(
      (found, { column, descending }) => found || order(a[column] ?? null, b[column] ?? null) * (descending ? -1 : 1),
      0,
    );
  if (query.order.length === 0) return rows;
  await pass.pace();
  if (rows.length < 2000) return rows.sort(compare);
  const half = rows.length >> 1;
  const [left, right] = [await sorted(pass, rows.slice(0, half), query), await sorted(pass, rows.slice(half), query)];
  const merged: Scalar[][] = [];
  for (let [l, r] = [0, 0]; merged.length < rows.length; ) {
    const [a, b] = [left[l], right[r]];
    merged.push((a && (!b || compare(a, b) <= 0) ? left[l++] : right[r++]) ?? []);
    await pass.pace();
  }
  return merged;
}

export async function cypherReport(project: Project, request: ReportRequest, call: Call): Promise<QueryResult> {
  if (!request.query?.trim()) throw new LoreError('invalid-input', USAGE);
  const query = parseQuery(request.query);
  const columns = query.columns.slice(0, query.shown).map(({ name }) => name);
  const inScope = pathFilter(project.root, request.path);
  const pass = await openPass(project, call);
  const partial = whileIndexing(pass.graph);
  if (partial) return { ...partial, columns };

  const seconds = request.timeout ?? DEFAULT_SECONDS;
  const deadline = performance.now() + seconds * 1000;
  const pace = pacer(() => {
    call.signal.throwIfAborted();
    if (performance.now() > deadline)
      throw new LoreError('refused', `The query ran past its limit of ${seconds} s. ${NARROW}, or raise \`timeout\`.`);
  });
  const findings: QueryRow[] = [];
  for (const row of await rowsOf({ ...pass, pace }, query, inScope)) {
    const values = row.slice(0, query.shown);
    findings.push({ ref: '', text: values.map((value) => clip(String(value), 300)).join(' | '), values });
    await pace();
  }
  const remark = 'Calls on values of unknown type are not in this graph; `trace` lists them as possible.';
  return {
    summary: findings.length > 0 ? columns.join(' | ') : 'No rows.',
    columns,
    findings,
    remarks: /CALLS|REFERENCES|--/i.test(request.query) ? [remark] : [],
    gaps: graphGaps(pass.graph, inScope),
  };
}
