// Loads the command's bundle with the bytecode that the build saved, which takes a third off every start.
// Node 20 can do that only for scripts, so each file of this bundle is one function in the manner of CommonJS.
import { assetPath } from '../config/assets.ts';

type Chunk = (exports: object, require: typeof loadCompiled, url: string, load: typeof importNatively) => void;

// An `import` of these would read each of their lazy exports.
const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
const { pathToFileURL } = process.getBuiltinModule('node:url');
const { Script } = process.getBuiltinModule('node:vm');
const requireNatively = process.getBuiltinModule('node:module').createRequire(import.meta.url);
/** Saved bytecode cannot hold an `import()`. */
const importNatively = (specifier: string): Promise<unknown> => import(specifier);
const loaded = new Map<string, object>();

/** Bytecode belongs to the Node that made it; any other compiles the text. */
export function scriptOf(filename: string): InstanceType<typeof Script> {
  const saved = `${filename}.${process.version}-${process.platform}-${process.arch}`;
  const cachedData = existsSync(saved) ? readFileSync(saved) : undefined;
  return new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
}

export function loadCompiled(specifier: string): object {
  if (!specifier.startsWith('./')) return requireNatively(specifier);
  const known = loaded.get(specifier);
  if (known) return known;
  const exports = {};
  const filename = assetPath(`command/${specifier}`);
  loaded.set(specifier, exports);
  (scriptOf(filename).runInThisContext() as Chunk)(exports, loadCompiled, pathToFileURL(filename).href, importNatively);
  return exports;
}
