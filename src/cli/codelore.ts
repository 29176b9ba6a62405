#!/usr/bin/env node
// The executable.
import { loadCompiled } from './compiled.ts';

await (loadCompiled('./program.js') as typeof import('./program.ts')).main(process.argv.slice(2));
