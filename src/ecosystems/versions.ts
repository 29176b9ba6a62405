// Where a manifest or a lock file states the project's version, so that a release changes only those bytes.
import { findNodeAtLocation, type JSONPath, parseTree } from 'jsonc-parser';
import { at, listOf, parseToml, text } from './parse.ts';

export interface VersionSpot {
  start: number;
  version: string;
}

/**
 * Takes a file's text and its manifest's. Both are decoded as Latin-1, so that every byte can be written back
 * unchanged.
 */
export type VersionFinder = (source: string, manifest: string) => VersionSpot[];

/** Files that state the version outside the main manifest, such as a constant in the project's own package. */
export interface OtherVersionFiles {
  /** The files in the root that say where to look. */
  manifests: readonly string[];
  /** Takes the texts of `manifests`. The returned paths need not exist. */
  paths(manifests: readonly string[]): string[];
  find(source: string, path: string): VersionSpot[];
}

const withoutBom = (source: string): string => source.replace(/^\xef\xbb\xbf/, '   ');

export const inJson =
  (...paths: JSONPath[]): VersionFinder =>
  (source) => {
    const tree = parseTree(withoutBom(source));
    const nodes = paths.flatMap((path) => (tree && findNodeAtLocation(tree, path)) ?? []);
    return nodes.flatMap(({ type, offset, value }) => (type === 'string' ? { start: offset + 1, version: value } : []));
  };

/** The parser reports no positions, so each string that may be a version is prefixed with its offset before parsing. */
function parseWithOffsets(source: string): unknown {
  const marked = withoutBom(source).replace(/(?<=["'])v?\d[\w.+!-]*(?=["'])/g, (found, start) => `${start}@${found}`);
  try {
    return parseToml(marked);
  } catch {
    return undefined;
  }
}

function spotIn(fields: unknown): VersionSpot[] {
  const [, start, version] = /^(\d+)@(.+)$/.exec(text.parse(at(fields, 'version')) ?? '') ?? [];
  return version ? [{ start: Number(start), version }] : [];
}

/** `tables` are the paths of the tables that may hold the package's name and version. */
export const inToml =
  (...tables: string[][]): VersionFinder =>
  (source) => {
    const document = parseWithOffsets(source);
    return tables.flatMap((keys) => spotIn(at(document, ...keys)));
  };

/** For a lock file that lists the project itself among its packages. */
export const inTomlLock =
  (...tables: string[][]): VersionFinder =>
  (source, manifest) => {
    const nameIn = (fields: unknown): string | undefined =>
      text.parse(at(fields, 'name'))?.replace(/^\d+@/, '').toLowerCase().replace(/[_.]/g, '-');
    const document = parseWithOffsets(manifest);
    const own = tables.map((keys) => at(document, ...keys)).find((fields) => spotIn(fields).length > 0);
    return listOf(at(parseWithOffsets(source), 'package'))
      .filter((fields) => own && nameIn(fields) === nameIn(own))
      .flatMap(spotIn)
      .filter(({ version }) => version === spotIn(own)[0]?.version);
  };
