// Bazel.

import { fixedCommands } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';

export const bazel: Ecosystem = {
  name: 'bazel',
  technologies: {
    tools: { Bazel: 'file:module.bazel file:workspace.bazel' },
  },
  buildFile: fixedCommands(/^MODULE\.bazel$/, 'bazel build //...', 'bazel test //...'),
};
