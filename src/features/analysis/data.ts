// The `tables` and `env` reports.
import type { Call } from '../../core/call.ts';
import { count, someOf } from '../../core/phrases.ts';
import { LIMITS } from '../../engine/graph/application/data-reference.ts';
import type { DataUse } from '../../engine/graph/application/data-use.ts';
import { environmentOf, usesOfVariables } from '../../engine/graph/application/environment.ts';
import { tablesOf } from '../../engine/graph/application/tables.ts';
import { openGraph } from '../../engine/graph/open.ts';
import { refOf } from '../../engine/graph/symbol.ts';
import { pathFilter } from '../../platform/workspace/path-filter.ts';
import type { Project } from '../../project/project.ts';
import type { Finding, Report, ReportRequest } from './report.ts';

export interface TableFinding extends Finding {
  table: string;
  /** What `read` opens: its model, or else where it is created. */
  declared: string;
  library: string;
}

export interface VariableFinding extends Finding {
  name: string;
  /** Paths of files. */
  readIn: string[];
  setIn: string[];
  documentedIn: string[];
}

export async function tablesReport(
  project: Project,
  { path }: ReportRequest,
  call: Call,
): Promise<Report<TableFinding>> {
  const [inScope, graph] = [pathFilter(project.root, path), await openGraph(project, call)];
  const findings = (await tablesOf(graph))
    .filter(({ file }) => inScope(file.path))
    .map(({ table, symbol, file, line, orm }) => {
      const declared = symbol ? refOf(symbol) : `${file.path}:${line}`;
      return {
        ref: `table:${table}`,
        text: symbol ? declared : `created at ${declared}`,
        table,
        declared,
        library: orm.name,
      };
    });
  const libraries = someOf([...new Set(findings.map(({ library }) => library))]);
  const none = 'No tables were found: no model of a known database library, and no statement that creates one.';
  return {
    summary:
      findings.length > 0
        ? `${count(findings.length, 'table')} of ${libraries}. \`read\` one for the code that uses it.`
        : none,
    findings,
    remarks: findings.some(({ declared }) => !declared.includes('#'))
      ? ['A table without a model may have been dropped or renamed by a statement that is not recognised.']
      : [],
    gaps: [...graph.snapshot.gaps],
  };
}

export async function envReport(
  project: Project,
  { path }: ReportRequest,
  call: Call,
): Promise<Report<VariableFinding>> {
  const [inScope, graph] = [pathFilter(project.root, path), await openGraph(project, call)];
  const isRead = ({ role, file }: DataUse): boolean => role === 'reads' && inScope(file.path);
  const names = [...(await environmentOf(graph))].flatMap(([name, uses]) => (uses.some(isRead) ? [name] : [])).sort();
  const findings = [...(await usesOfVariables(graph, names))].map(([name, uses]) => {
    const filesThat = (role: DataUse['role']): string[] => [
      ...new Set(uses.filter((use) => use.role === role).map(({ file }) => file.path)),
    ];
    const [readIn, setIn, documentedIn] = [filesThat('reads'), filesThat('sets'), filesThat('documents')];
    const elsewhere =
      setIn.length > 0
        ? `set in ${someOf(setIn, 1)}`
        : documentedIn.length > 0
          ? `documented in ${someOf(documentedIn, 1)}`
          : 'neither set nor documented';
    return {
      ref: `env:${name}`,
      text: `read in ${someOf(readIn, 1)}; ${elsewhere}`,
      name,
      readIn,
      setIn,
      documentedIn,
    };
  });
  return {
    summary:
      findings.length > 0
        ? `The code reads ${count(findings.length, 'environment variable')}:`
        : 'No code was found to read an environment variable.',
    findings,
    remarks: [LIMITS.env],
    gaps: [...graph.snapshot.gaps],
  };
}
