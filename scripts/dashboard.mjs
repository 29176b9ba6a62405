// Bundles the dashboard into dist/dashboard, and gives the modules that it carries.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'tsdown';

export async function buildDashboard() {
  const [{ chunks }] = await build({
    config: false,
    entry: { app: 'dashboard/main.tsx' },
    outDir: 'dist/dashboard',
    tsconfig: 'dashboard/tsconfig.json',
    platform: 'browser',
    target: 'es2023',
    deps: { onlyBundle: false },
    dts: false,
    minify: true,
    logLevel: 'error',
  });
  cpSync('dashboard/public', 'dist/dashboard', { recursive: true });
  // The layout library runs as a worker, and is shipped unchanged in a file of its own, which stays under the EPL-2.0.
  cpSync('node_modules/elkjs/lib/elk-worker.min.js', 'dist/dashboard/elk-worker.js');
  const sheets = readdirSync('dashboard/styles').sort();
  writeFileSync('dist/dashboard/app.css', sheets.map((name) => readFileSync(`dashboard/styles/${name}`)).join('\n'));
  return chunks.flatMap((chunk) => chunk.moduleIds ?? []);
}
