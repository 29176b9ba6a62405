// Types and helpers for the commands that a build file offers, and for recognising them in a project's documents.
import type { ManifestContent } from './manifest.ts';

export const PURPOSES = ['build', 'test', 'lint', 'typecheck', 'format', 'dev'] as const;

export type Purpose = (typeof PURPOSES)[number];

export interface Offer {
  command: string;
  /** Matches a whole command, as a document may write it, that does the same job. */
  spelling?: RegExp;
  /** The shell lines that the command runs, if it only names a script. */
  script?: string;
}

export type Offers = Partial<Record<Purpose, Offer | false>>;

/** The folder of a build file. */
export interface BuildFolder {
  has(name: string): boolean;
  /** Whether this folder or one above it has the file, such as a workspace's lock file. */
  inherits(name: string): boolean;
  /** The manifests in the folder that belong to the same ecosystem, the build file's own first. */
  manifests: readonly ManifestContent[];
  /** The text of the build file. */
  text: string;
}

export interface BuildFile {
  /** Matched against the file's name. */
  name: RegExp;
  /** Set if its commands only start other tools, which may be for any language. */
  isTaskRunner?: true;
  offers(folder: BuildFolder): Offers;
}

const SCRIPT_NAMES: Record<Purpose, string[]> = {
  build: ['build', 'compile'],
  test: ['test', 'tests', 'test:unit', 'test-unit'],
  lint: ['lint', 'vet'],
  typecheck: ['typecheck', 'type-check', 'check:types', 'types'],
  format: ['format', 'fmt'],
  dev: ['dev', 'start', 'serve'],
};

/** A part of a command's pattern that matches any options without a separate value. */
export const FLAGS = String.raw`(?: --?[a-zA-Z][\w=.-]*)*`;

export function offer(command: string, spelling?: string): Offer {
  return { command, spelling: spelling ? new RegExp(`^${spelling}$`) : undefined };
}

/**
 * Offers the scripts that have conventional names. `run` is the command that starts one, and `spelled` matches
 * equivalent commands.
 */
export function scriptOffers(scripts: Readonly<Record<string, string>> = {}, run: string, spelled = run): Offers {
  return Object.fromEntries(
    PURPOSES.flatMap((purpose) => {
      const name = SCRIPT_NAMES[purpose].find((known) => Object.hasOwn(scripts, known));
      return name ? [[purpose, { ...offer(`${run} ${name}`, `${spelled} ${name}`), script: scripts[name] }]] : [];
    }),
  );
}

/** For a tool whose commands are the same in every project. */
export function fixedCommands(name: RegExp, build: string, test: string): BuildFile {
  return { name, offers: () => ({ build: offer(build), test: offer(test) }) };
}

/**
 * Returns the recipes of a Makefile or justfile by name: the indented lines below `name:`, without prefixes such as
 * `@`.
 */
export function recipesIn(text: string): Record<string, string> {
  const rules = [...text.matchAll(/^([\w-]+) ?:(?![:=]?=).*((?:\n+[ \t].*)*)/gm)];
  return Object.fromEntries(
    rules.map(([, name, lines = '']) => [
      name,
      lines
        .replace(/\\\n/g, ' ')
        .replace(/^[ \t]+[@-]*/gm, '')
        .trim(),
    ]),
  );
}
