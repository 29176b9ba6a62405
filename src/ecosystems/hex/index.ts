// Elixir: Mix.

import { fixedCommands } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { mixExs } from './manifest.ts';

export const hex: Ecosystem = {
  name: 'hex',
  manifests: [mixExs],
  buildSettings: /^mix\.lock$/,
  technologies: {
    frameworks: { Phoenix: 'phoenix', Ecto: 'ecto*' },
    tools: { Mix: 'file:mix.exs' },
  },
  buildFile: fixedCommands(mixExs.file, 'mix compile', 'mix test'),
};
