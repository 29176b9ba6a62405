// Make: the targets of a Makefile that have the usual names.
import { recipesIn, scriptOffers } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';

export const make: Ecosystem = {
  name: 'make',
  technologies: { tools: { Make: 'file:makefile' } },
  buildFile: {
    name: /^(?:GNUm|[Mm])akefile$/,
    isTaskRunner: true,
    offers: ({ text }) => scriptOffers(recipesIn(text), 'make'),
  },
  programs: { make: { refused: /^-[A-Za-z]*[Ec]$|^-E|^--ev|^[^-].*=.*[\s$]|^\.?SHELL/, shell: true } },
};
