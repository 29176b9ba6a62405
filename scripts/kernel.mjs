// Compiles the AssemblyScript in src/platform/models/kernel to dist/kernel.wasm.
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';

export async function buildKernel() {
  const { error, stderr } = await asc.main([
    'src/platform/models/kernel/index.ts',
    ...['--baseDir', fileURLToPath(new URL('..', import.meta.url))],
    ...['--outFile', 'dist/kernel.wasm'],
    ...['--enable', 'simd'],
    // The kernel allocates nothing: its callers lay out the memory.
    ...['--runtime', 'stub'],
    ...['--optimizeLevel', '3'],
    '--noAssert',
  ]);
  if (error) throw new Error(`The kernel did not compile:\n${stderr}`, { cause: error });
}
