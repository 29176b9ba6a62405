// Builds dist/: the library, the hooks, the command, the workers, the types, the grammars and the embedding kernel.
// `--fast` leaves out the types.
import { createHash } from 'node:crypto';
import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { build } from 'tsdown';
import { buildDashboard } from './dashboard.mjs';
import { buildKernel } from './kernel.mjs';
import { writeNotices } from './notices.mjs';

const fast = process.argv.includes('--fast');
const common = {
  config: false,
  platform: 'node',
  fixedExtension: false,
  deps: { onlyBundle: false },
  logLevel: 'error',
};
const sourcesEndingIn = (ending) =>
  readdirSync('src', { recursive: true })
    .filter((file) => file.endsWith(ending))
    .map((file) => `src/${file}`);

// Every file that is loaded slows the command's start, so the modules that most commands need are put in a few chunks.
// A chunk also takes the imports of the modules that it matches.
const STARTS = {
  operations: /src.(?:operations.(?:registry|perform)|project.project)\.ts$/,
  program: /cli.program\.ts$/,
  service: /mcp.service\.ts$/,
  // Only the SDK: a file of ours in here would make every command that shares it load the whole server.
  sdk: /modelcontextprotocol.server.dist.(?:index|stdio)\.mjs$/,
  store: /store.lock\.ts$/,
  languages: /(?:languages.registry|indexer.source)\.ts$/,
  indexer: /indexer.(?:index|status)\.ts$/,
};
const groups = Object.entries(STARTS).map(([name, test], index) => ({ name, test, priority: 10 - index }));

const resolved = (name) => fileURLToPath(import.meta.resolve(name));

async function bundle(format, entry, outputOptions) {
  const [{ chunks }] = await build({
    ...common,
    format,
    entry,
    outDir: 'dist/js',
    clean: false,
    dts: false,
    // Less text to read at each start. Functions keep their names, for stack traces.
    minify: { compress: false, mangle: { keepNames: true }, codegen: { removeWhitespace: true } },
    outputOptions: { comments: false, strict: format === 'cjs', ...outputOptions },
    inputOptions: { preserveEntrySignatures: 'allow-extension' },
    alias: {
      // The default entry of this package is UMD, which hides its imports from a bundler.
      'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
      '@modelcontextprotocol/server/_shims': resolved('./sdk-shims.mjs'),
      // Its ES module declares a `require` of its own, which breaks inside a CommonJS bundle.
      ...(format === 'cjs' && { 'web-tree-sitter': createRequire(import.meta.url).resolve('web-tree-sitter') }),
    },
  });
  return chunks;
}

rmSync('dist/js', { recursive: true, force: true });
// The command and the workers are CommonJS, which Node loads faster. An ES module that imports one of Node's own
// modules also loads all of its lazy parts, such as the streams of `fs` and the Web Crypto of `crypto`.
const chunks = [
  ...(await bundle('esm', { index: 'src/interfaces/library/index.ts' })),
  ...(await bundle('esm', sourcesEndingIn('-hook.ts'))),
  ...(await bundle('cjs', { program: 'src/interfaces/cli/program.ts' }, { codeSplitting: { groups } })),
];
for (const worker of sourcesEndingIn('-worker.ts')) chunks.push(...(await bundle('cjs', worker)));
// Clients' settings and `bin` name this path.
const executable = `#!/usr/bin/env node
const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);
await require('./program.cjs').main(process.argv.slice(2));
`;
writeFileSync('dist/js/codelore.js', executable, { mode: 0o755 });

if (!fast) {
  // Bundling drops the `@ts-ignore` marks that zod's declarations need in a project without `skipLibCheck`.
  const banner = { dts: '// @ts-nocheck' };
  await build({
    ...common,
    outDir: 'dist/types',
    dts: { emitDtsOnly: true },
    banner,
    entry: 'src/interfaces/library/index.ts',
    // The parser's declarations are an ambient module, which cannot be bundled. No public type uses them.
    deps: { ...common.deps, neverBundle: ['web-tree-sitter'] },
    treeshake: { moduleSideEffects: false },
  });
}

const byName = new Map(chunks.map((chunk) => [chunk.fileName, chunk]));
const extractor = new Set([byName.get('extract-worker.cjs')]);
for (const { imports, dynamicImports } of extractor) {
  for (const name of [...imports, ...dynamicImports]) if (byName.has(name)) extractor.add(byName.get(name));
}
// Facts are cached under a hash of all that makes them, so a changed extractor never reads stale ones.
const version = createHash('sha256').update(readFileSync('src/platform/store/facts-store.ts'));
for (const { code } of extractor) version.update(code);

mkdirSync('dist/grammars', { recursive: true });
copyFileSync('node_modules/web-tree-sitter/web-tree-sitter.wasm', 'dist/grammars/web-tree-sitter.wasm');
const grammars = readdirSync('src/languages')
  .map((language) => `src/languages/${language}/grammar.json`)
  .filter(existsSync)
  .map((file) => JSON.parse(readFileSync(file, 'utf8')));
for (const name of grammars.flatMap(({ names }) => names)) {
  const grammar = readFileSync(`node_modules/tree-sitter-wasm/out/${name}/tree-sitter-${name}.wasm`);
  writeFileSync(`dist/grammars/${name}.wasm`, grammar);
  version.update(grammar);
}
writeFileSync('dist/extractor-version', version.digest('hex').slice(0, 12));
copyFileSync('src/engine/search/word-vectors.bin', 'dist/word-vectors.bin');
copyFileSync('src/platform/models/static-map.bin', 'dist/static-map.bin');
const staticVersion = createHash('sha256').update(readFileSync('dist/extractor-version'));
for (const file of [
  'platform/models/static-map.bin',
  'platform/models/static.ts',
  'engine/indexer/static-vectors.ts',
  'engine/indexer/passages.ts',
])
  staticVersion.update(readFileSync(`src/${file}`));
writeFileSync('dist/static-vectors-version', staticVersion.digest('hex').slice(0, 12));
// What is worked out from the facts of many files is cached under a hash of the whole bundle.
const bundleHash = createHash('sha256').update(chunks.map(({ code }) => code).join(''));
writeFileSync('dist/build-version', bundleHash.digest('hex').slice(0, 12));

rmSync('dist/prompts', { recursive: true, force: true });
cpSync('prompts', 'dist/prompts', { recursive: true });

if (!fast || !existsSync('dist/kernel.wasm')) await buildKernel();
writeNotices([...chunks.flatMap((chunk) => chunk.moduleIds ?? []), ...(await buildDashboard())], grammars);
