// The usual names of the entry file of a program or library.

/** Matched against a path relative to its package's folder. */
export const USUAL_ENTRY =
  /^(?:(?:src|lib)\/)?(?:main|index|lib|app|server|manage|Program)\.(?:[cm]?[jt]sx?|py|go|rs|cs|dart|c|cpp|php|zig)$|^cmd\/[^/]+\/main\.go$|^(?:src\/)?\w+\/__main__\.py$|^src\/\w+\/__init__\.py$|^src\/main\/.*Application\.(?:java|kt)$/;

/** A manifest names the build's output, but a reader wants its source. */
export function sourcesOfEntry(entry: string): string[] {
  const stem = entry
    .replace(/^(?:\.\/)?(?:dist|lib|build|out)\/(?:(?:cjs|esm|js)\/)?/, 'src/')
    .replace(/\.[cm]?js$/, '');
  return [...['.ts', '.tsx', '.js'].map((ending) => stem + ending), entry];
}

/** A library often starts at a file that is named after it. */
export function entriesNamedAfter(name: string): string[] {
  return [`${name.split('/').at(-1)}.go`, `${name.toLowerCase()}/__init__.py`];
}
