// Checks `src/` of the current folder against the rules of ARCHITECTURE.md, and prints each import that breaks one.
import { readFileSync } from 'node:fs';
import { cruise } from 'dependency-cruiser';

/** Imports point down this list, never up. */
const LAYERS = 'interfaces operations features engine ecosystems languages project platform core'.split(' ');

/** Each rule names the only files that may import something, or contain some text. */
const ONLY = [
  {
    rule: 'only platform/process starts programs and threads',
    files: /^src\/platform\/process\//,
    imports: /^(?:node:)?(?:child_process|worker_threads|cluster)$|^(?:cross-spawn|open)$/,
  },
  { rule: 'only platform/store imports SQLite', files: /^src\/platform\/store\//, imports: /^[^.]*sqlite[^.]*$/ },
  {
    rule: "only platform/forge/connection.ts gets a forge's token",
    files: /^src\/platform\/forge\/(?:connection|sign-in)\.ts$/,
    imports: /^src\/platform\/forge\/token\.ts$/,
  },
  {
    rule: 'only sync, enrich and work call the forge',
    files: /^src\/(?:platform\/forge\/|features\/(?:discussions\/(?:sync|pull)\.ts|enrich\/|work\/))/,
    imports: /^src\/platform\/forge\/connection\.ts$/,
  },
  {
    rule: 'only platform/git starts git',
    files: /^src\/platform\/git\//,
    text: /\b(?:runProgram|spawn\w*|withLineSession)\(\s*'git'/,
  },
  {
    rule: 'only platform/git/remote.ts lets git reach a remote',
    files: /^src\/platform\/git\/(?:git|remote)\.ts$/,
    text: /GIT_ALLOW_PROTOCOL/,
  },
];

const { output } = await cruise(['src'], {
  doNotFollow: { path: 'node_modules' },
  exclude: { path: '^src/platform/models/kernel/' },
  tsPreCompilationDeps: 'specify',
});
const modules = output.modules.filter(({ source }) => source.startsWith('src/'));
const imports = modules.flatMap(({ source, dependencies }) =>
  dependencies.map(({ module, resolved, coreModule, dynamic, preCompilationOnly }) => ({
    from: source,
    to: module.startsWith('.') ? resolved : module,
    isBuiltIn: coreModule,
    runsAtLoad: !dynamic && !preCompilationOnly,
  })),
);
const inner = imports.filter(({ to }) => to.startsWith('src/'));
const layerOf = (path) => LAYERS.indexOf(path.split('/')[1]);
/** Such as `src/features/edit`. A file that lies directly in a layer belongs to none of its folders. */
const folderOf = (path) => /^src\/[^/]+\/[^/]+(?=\/)/.exec(path)?.[0];

/** The imports that lie on a circle, when files are grouped by `groupOf`. */
function inCircles(edges, groupOf) {
  const next = new Map();
  for (const { from, to } of edges) next.set(groupOf(from), (next.get(groupOf(from)) ?? new Set()).add(groupOf(to)));
  return edges.filter(({ from, to }) => {
    const reached = new Set([groupOf(to)]);
    for (const group of reached) for (const other of next.get(group) ?? []) reached.add(other);
    return reached.has(groupOf(from));
  });
}

const betweenFolders = inner.filter(
  ({ from, to }) => layerOf(from) === layerOf(to) && folderOf(from) && folderOf(to) && folderOf(from) !== folderOf(to),
);
const broken = {
  'every file lies in a layer': modules.filter(({ source }) => layerOf(source) < 0),
  'imports point down': inner.filter(({ from, to }) => layerOf(to) >= 0 && layerOf(to) < layerOf(from)),
  'no circle among the folders of a layer': inCircles(betweenFolders, folderOf),
  'no circle among files as they load': inCircles(
    inner.filter(({ runsAtLoad }) => runsAtLoad),
    (path) => path,
  ),
  'core does no I/O': imports.filter(({ from, isBuiltIn }) => from.startsWith('src/core/') && isBuiltIn),
};
for (const { rule, files, imports: imported, text } of ONLY) {
  broken[rule] = imported
    ? imports.filter(({ from, to }) => !files.test(from) && imported.test(to))
    : modules.filter(({ source }) => !files.test(source) && text.test(readFileSync(source, 'utf8')));
}

for (const [rule, places] of Object.entries(broken)) {
  for (const { source, from, to } of places) console.log(`${rule}: ${source ?? `${from} imports ${to}`}`);
  if (places.length > 0) process.exitCode = 1;
}
