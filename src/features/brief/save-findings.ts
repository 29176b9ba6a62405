// Computes the findings that would make the brief slow, once the index is built.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Call } from '../../core/call.ts';
import { readManifests } from '../../ecosystems/manifests.ts';
import { ProjectFiles } from '../../ecosystems/project-files.ts';
import { indexOf } from '../../engine/indexer/index.ts';
import type { Snapshot } from '../../engine/indexer/snapshot.ts';
import { writeFileDurably } from '../../platform/files/write.ts';
import { git, recordsOf } from '../../platform/git/git.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';
import { classifierOf } from '../../project/classifier.ts';
import type { Project } from '../../project/project.ts';
import { shippedCopyleft } from '../analysis/licenses.ts';
import { mayBeMadeUp } from '../analysis/secrets.ts';
import { secretsInFile } from '../analysis/secrets-kinds.ts';
import { type Findings, findingsName, readFindings, stampOf } from './findings.ts';
import { frameworksIn } from './sections/stack.ts';

/** The index has marked the files that hold a secret, so only those are read again, for the line. */
async function trackedSecrets(project: Project, { files }: Snapshot): Promise<Findings['secrets']> {
  const { root, repository } = project;
  const classifier = classifierOf(project);
  const marked = files.filter(({ path, facts }) => facts.summary.masked && !mayBeMadeUp(classifier, path));
  if (!repository || marked.length === 0) return [];
  const tracked = new Set(recordsOf(await git(root, ['ls-files', '-z'])));
  return marked.flatMap(({ path }) => {
    const bytes = tracked.has(path) ? readRegularFile(join(root, path)) : undefined;
    const [first] = bytes ? secretsInFile(path, bytes) : [];
    return first ? { path, stamp: stampOf(root, path), text: `${path}:${first.line}` } : [];
  });
}

async function copyleftDependencies(project: Project, files: ProjectFiles, call: Call): Promise<Findings['copyleft']> {
  return (await shippedCopyleft(project, files, call)).map(({ ref, name, license }) => ({
    path: ref,
    stamp: stampOf(project.root, ref),
    text: `${name} (${license})`,
  }));
}

async function applicationIn(project: Project, snapshot: Snapshot): Promise<string> {
  const { describeParts, partsOf } = await import('../../engine/graph/application/summary.ts');
  const graph = await (await import('../../engine/graph/open.ts')).graphOf(project, snapshot);
  return describeParts(await partsOf(graph));
}

interface Options {
  afresh?: boolean;
  /** Counting routes takes a second or two in a large application. */
  countsRoutes?: boolean;
  /** A complete snapshot of the working tree, if the caller has just taken one. */
  snapshot?: Snapshot;
}

export async function saveFindings(
  project: Project,
  call: Call,
  { afresh, countsRoutes, snapshot: given }: Options = {},
): Promise<Findings> {
  const index = indexOf(project);
  const snapshot = given ?? (await index.snapshot({ ...call, maxWaitMs: Number.POSITIVE_INFINITY }));
  const hash = createHash('sha256');
  for (const { path, facts, purpose } of snapshot.files) hash.update(`${path}\0${facts.key}\0${purpose}\0`);
  const source = hash.digest('hex');
  const saved = afresh ? undefined : readFindings(project);
  const counted = saved?.source === source ? saved.application : undefined;
  const files = new ProjectFiles(snapshot.tree);
  const { manifests } = await readManifests(files, classifierOf(project));
  // A library's examples and benchmarks have routes too, and those are not worth reading.
  const isApplication = frameworksIn(manifests).length > 0;
  const application = isApplication
    ? (counted ?? (countsRoutes ? await applicationIn(project, snapshot) : undefined))
    : '';
  // These two can change without any indexed file changing, by `git add` or by installing packages.
  const [secrets, copyleft] = [
    await trackedSecrets(project, snapshot),
    await copyleftDependencies(project, files, call),
  ];
  const findings: Findings = { source, application, secrets, copyleft };
  writeFileDurably(join(index.folder, findingsName(project)), JSON.stringify(findings), { mode: 0o600 });
  return findings;
}
