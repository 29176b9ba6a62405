// Zig's build system.

import { fixedCommands } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';

export const zig: Ecosystem = {
  name: 'zig',
  buildFile: fixedCommands(/^build\.zig$/, 'zig build', 'zig build test'),
};
