// The files at which the outside comes in: programs, and what a package offers.

import { parse } from 'jsonc-parser';
import { stringsIn } from '../../core/parse-json.ts';
import { readManifests } from '../../ecosystems/manifests.ts';
import { at, table } from '../../ecosystems/parse.ts';
import { ProjectFiles } from '../../ecosystems/project-files.ts';
import { linkingOf } from '../../engine/graph/graph.ts';
import type { IndexedFile } from '../../engine/indexer/snapshot.ts';
import { joinPath } from '../../languages/paths.ts';
import { fileName, folderOf } from '../../platform/workspace/paths.ts';
import { addTo, isOwnCode, linesOf, type Pass, perGraph } from './pass.ts';

export interface EntryPoint {
  path: string;
  kind: 'program' | 'package';
}

const BUILT = /^(?:dist|build|lib|out)\/(?:(?:esm|cjs|es|types)\/)?/;
const OFFERING_FIELDS = ['exports', 'main', 'module', 'browser', 'types', 'typings', 'source'];

export const stemOf = (path: string): string => path.replace(/(?:\.d)?\.\w+$/, '');

export const manifestsOf = perGraph(
  async ({ graph, classifier }) => (await readManifests(new ProjectFiles(graph.snapshot.tree), classifier)).manifests,
);

/** Every target of a JavaScript package, patterns included. A manifest names built files, so their sources are sought. */
async function scriptEntries(pass: Pass): Promise<EntryPoint[]> {
  const { graph, pace } = pass;
  const byStem = new Map<string, IndexedFile[]>();
  const scripts = graph.files.filter((file) => linkingOf(file).family === 'javascript');
  for (const file of scripts) addTo(byStem, stemOf(file.path), file);
  const sourcesOf = (folder: string, target: string): IndexedFile[] => {
    const stem = stemOf(joinPath(target));
    return [stem.replace(BUILT, 'src/'), stem, stem.replace(BUILT, '')].flatMap((spelling) => {
      const [before = '', after] = joinPath(folder, spelling).split('*');
      if (after === undefined) return byStem.get(before) ?? byStem.get(joinPath(before, 'index')) ?? [];
      return scripts.filter(({ path }) => path.startsWith(before) && stemOf(path).endsWith(after));
    });
  };
  const entries: EntryPoint[] = [];
  const manifests = graph.snapshot.files.filter(({ path }) => /(?:^|\/)(?:package|jsr|deno)\.jsonc?$/.test(path));
  for await (const [{ path }, lines] of linesOf(pass, manifests)) {
    const fields = table.parse(parse(lines.join('\n')));
    const add = async (kind: EntryPoint['kind'], targets: unknown): Promise<void> => {
      for (const target of stringsIn(targets)) {
        for (const file of sourcesOf(folderOf(path), target)) entries.push({ path: file.path, kind });
        await pace();
      }
    };
    await add('program', fields.bin);
    await add('package', [OFFERING_FIELDS.map((field) => fields[field]), at(fields, 'publishConfig', 'exports')]);
    // A bundler's output may be named unlike its source, which the package's own name still leads to.
    const subpaths = Object.keys(table.parse(fields.exports)).filter((key) => key.startsWith('./'));
    for (const subpath of typeof fields.name === 'string' && fields.private !== true ? ['.', ...subpaths] : []) {
      const files = scripts[0] && graph.resolve(`${fields.name}${subpath.slice(1)}`, scripts[0])?.files;
      for (const found of files ?? []) entries.push({ path: found, kind: 'package' });
    }
  }
  return entries;
}

/** The shallowest first. */
export const entryPoints = perGraph(async (pass): Promise<EntryPoint[]> => {
  const { graph, pace } = pass;
  const manifests = await manifestsOf(pass);
  const declared = manifests
    .filter(({ ecosystem }) => ecosystem !== 'npm')
    .flatMap(({ path, entries = [] }) => entries.map((entry) => joinPath(folderOf(path), entry)));
  const isPublished = manifests.some(({ ecosystem, name }) => ecosystem === 'pypi' && name);
  const entries = await scriptEntries(pass);
  for (const file of graph.files.filter(isOwnCode)) {
    const { path } = file;
    const name = fileName(path);
    const isTopPackage = name === '__init__.py' && !graph.snapshot.file(joinPath(folderOf(path), '..', name));
    if (name === 'lib.rs' || (isPublished && isTopPackage && !pass.classifier.isAuxiliary(path)))
      entries.push({ path, kind: 'package' });
    else if (name === '__main__.py' || declared.includes(path) || graph.links(file).stored.isEntryPoint)
      entries.push({ path, kind: 'program' });
    await pace();
  }
  const distinct = new Map(entries.map((entry) => [`${entry.kind} ${entry.path}`, entry]));
  return [...distinct.values()].sort((a, b) => a.path.split('/').length - b.path.split('/').length);
});
