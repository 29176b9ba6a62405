// C and C++: CMake.

import { fixedCommands } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';

export const cmake: Ecosystem = {
  name: 'cmake',
  buildSettings: /^CMakeLists\.txt$/,
  technologies: {
    tools: { CMake: 'file:cmakelists.txt' },
  },
  buildFile: fixedCommands(/^CMakeLists\.txt$/, 'cmake -B build && cmake --build build', 'ctest --test-dir build'),
  programs: { cmake: { refused: /^-[EP]/ }, ctest: {} },
};
