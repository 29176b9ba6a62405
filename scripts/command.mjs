// Builds dist/command/: the command as scripts with their bytecode, in the form that `src/cli/compiled.ts` loads.
import { writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

// Each file slows a start, so all that a common start needs is kept in a few. Each group takes its imports along.
const STARTS = {
  operations: /src.(?:operations.(?:registry|perform)|project.project)\.ts$/,
  program: /src.cli.program\.ts$/,
  service: /src.mcp.service\.ts$/,
  data: /src.(?:project.data-folder|core.parse-json|policy.requests|workspace.commit-tree|git.objects)\.ts$/,
  server: /src.mcp.stdio\.ts$/,
  store: /src.store.lock\.ts$/,
  languages: /src.(?:languages.registry|indexer.source)\.ts$/,
  indexer: /src.indexer.(?:index|status)\.ts$/,
};
const groups = Object.entries(STARTS).map(([name, test], index) => ({ name, test, priority: 10 - index }));

function importOffsets(node) {
  if (typeof node !== 'object' || !node) return [];
  return [...(node.type === 'ImportExpression' ? [node.start] : []), ...Object.values(node).flatMap(importOffsets)];
}

/** The bundle's own files are required by now, so each `import()` that is left leads outside it. */
const nativeImports = {
  name: 'native-imports',
  renderChunk(code) {
    const offsets = new Set(code.includes('import(') ? importOffsets(this.parse(code)) : []);
    return code.replace(/import\(/g, (found, offset) => (offsets.has(offset) ? 'importNatively(' : found));
  },
};

export async function buildCommand(bundle) {
  const chunks = await bundle(
    {
      entry: { program: 'src/cli/program.ts' },
      outDir: 'dist/command',
      format: 'cjs',
      plugins: [nativeImports],
      define: { 'import.meta.url': '__moduleUrl' },
    },
    { codeSplitting: { groups }, entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js', strict: true },
  );
  for (const { fileName, code } of chunks) {
    const filename = `dist/command/${fileName}`;
    const text = `(function (exports, require, __moduleUrl, importNatively) {${code}\n})`;
    // Left alone, V8 would compile, and so save, only the outermost function.
    setFlagsFromString('--no-lazy');
    const script = new Script(text, { filename });
    setFlagsFromString('--lazy');
    writeFileSync(filename, text);
    writeFileSync(`${filename}.${process.version}-${process.platform}-${process.arch}`, script.createCachedData());
  }
  return chunks;
}
