// Builds the bundle that the tests run, and fetches the real embedding model once.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { downloadModel, hasModel, modelFolder } from '../../src/platform/models/local-files.ts';

export default async function setUp() {
  execFileSync(process.execPath, ['scripts/build.mjs', '--fast'], { stdio: 'inherit' });
  const folder = process.env.CODELORE_TEST_MODEL ?? modelFolder(resolve('node_modules/.cache/codelore'));
  if (!hasModel(folder)) await downloadModel(folder, { signal: AbortSignal.timeout(300_000) });
  process.env.CODELORE_TEST_MODEL = folder;
}
