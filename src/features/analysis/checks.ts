// The `checks` report: runs the checks of `edit` on files as they are. It only reads and parses, and runs no project
// code.

import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { count, someOf } from '../../core/phrases.ts';
import { openGraph } from '../../engine/graph/open.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { pathFilter } from '../../platform/workspace/path-filter.ts';
import type { Project } from '../../project/project.ts';
import { duplicateDefinitions } from '../edit/checks/duplicates.ts';
import { importFindings } from '../edit/checks/imports.ts';
import { scoreOf } from '../edit/checks/inspect.ts';
import { hasSyntaxCheck, syntaxErrors } from '../edit/checks/syntax.ts';
import { SyntaxTrees } from '../edit/checks/syntax-trees.ts';
import type { Finding } from '../edit/result.ts';
import { shownLines } from '../edit/text/document.ts';
import type { Report, ReportRequest } from './report.ts';

export async function checksReport(project: Project, { path }: ReportRequest, call: Call): Promise<Report> {
  const matches = pathFilter(project.root, path);
  const graph = await openGraph(project, call);
  const { snapshot } = graph;
  const chosen = snapshot.files.filter((file) => matches(file.path));
  const isPartial = snapshot.pending.length > 0;
  if (path && chosen.length === 0 && !isPartial)
    throw new LoreError('not-found', `No indexed file matches ${path}. Check the path; git may ignore it.`);
  const files = chosen.filter((file) => hasSyntaxCheck(file) && file.facts.summary.flaw !== 'not-parsed');
  const findings: Finding[] = [];
  for (const file of files) {
    call.signal.throwIfAborted();
    const [bytes] = await snapshot.bytes([file]);
    if (!bytes) continue;
    findings.push(...(await syntaxErrors(file.path, bytes, file.facts)).slice(0, 3));
    if (!file.language.linking) continue;
    findings.push(...duplicateDefinitions(graph, file, shownLines(file.path, bytes) ?? []));
    if (!isPartial) findings.push(...(await importFindings(project.root, graph, file, new SyntaxTrees())));
  }
  const checked = new Set(files);
  const left = chosen
    .filter((file) => !checked.has(file) && (path || file.language.role === 'code'))
    .map((file) => file.path);
  const gaps = [
    ...snapshot.gaps.map((gap) => ({ ...gap, message: `Imports were not checked. ${gap.message}` })),
    ...(left.length > 0
      ? [{ code: 'not-checked', message: `Not checked (no grammar, or too large): ${someOf(left)}.` }]
      : []),
  ];
  const score = files.length === 1 ? `, score ${scoreOf(findings)}` : '';
  return {
    summary: `${count(findings.length, 'finding')} in ${count(files.length, 'file')} (syntax, imports, packages, duplicates)${score}`,
    findings: findings.map(({ check, ref, text }) => ({ ref, text: `${check}: ${maskSecrets(text)}` })),
    gaps,
  };
}
