// just: the recipes of a justfile that have the usual names.
import { recipesIn, scriptOffers } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';

export const just: Ecosystem = {
  name: 'just',
  technologies: { tools: { just: 'file:justfile' } },
  buildFile: {
    name: /^\.?[Jj]ustfile$/,
    isTaskRunner: true,
    offers: ({ text }) => scriptOffers(recipesIn(text), 'just'),
  },
  programs: {
    just: { refused: /^-[A-Za-z]*[Ec]$|^-E|^--(?:ev|command|shell|set)|^[^-].*=.*[\s$]|^\.?SHELL/, shell: true },
  },
};
