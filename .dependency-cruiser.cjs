// Imports point down this list, never up. ARCHITECTURE.md says what each folder is for.
const LAYERS = [
  'interfaces',
  'operations',
  'features',
  'engine',
  'ecosystems',
  'languages',
  'project',
  'platform',
  'core',
];

const only = (folders, what, path) => ({
  name: `${what} is used only by ${folders}`,
  severity: 'error',
  from: { pathNot: `^src/(${folders})/` },
  to: { path },
});

module.exports = {
  forbidden: [
    ...LAYERS.slice(1).map((layer, index) => ({
      name: `imports of ${layer} point down`,
      severity: 'error',
      from: { path: `^src/(${layer})/` },
      to: { path: `^src/(${LAYERS.slice(0, index + 1).join('|')})/` },
    })),
    { name: 'every folder has a layer', severity: 'error', from: {}, to: { path: `^src/(?!(${LAYERS.join('|')})/)` } },
    {
      name: 'no cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only', 'dynamic-import'] } },
    },
    { name: 'core does no I/O', severity: 'error', from: { path: '^src/core/' }, to: { dependencyTypes: ['core'] } },
    only('platform/process', 'spawning', '^(node:)?(child_process|worker_threads)$'),
    only('platform/store', 'SQLite', '@photostructure/sqlite'),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '^src/platform/models/kernel/' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
