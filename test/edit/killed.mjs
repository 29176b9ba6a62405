// Runs one call, and dies by SIGKILL at its nth change of a file system entry.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { root, method, input, step, everywhere } = JSON.parse(process.argv[2]);
let steps = 0;
for (const name of ['renameSync', 'unlinkSync', 'rmdirSync']) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    if ((everywhere || path.startsWith(root)) && steps++ === step) process.kill(process.pid, 'SIGKILL');
    return real(path, ...rest);
  };
}
syncBuiltinESMExports();
const lore = await (await import('../../dist/js/index.js')).open(root);
await lore[method](input).catch((error) => (error.name === 'LoreError' ? undefined : Promise.reject(error)));
await lore.close();
