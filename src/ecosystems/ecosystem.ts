// What an ecosystem's folder supplies. Shared code reads these fields and never an ecosystem's name.
//
// An ecosystem knows one package manager or build tool. Its folder imports the types and helpers that lie beside this
// file, and `registry.ts` lists it. These files apply all of the registry to a project:
//
//   manifests.ts         the manifests, for the brief, licences and edit's checks
//   import-paths.ts      aliases, source roots and local packages, for the languages' resolvers
//   project-commands.ts  the commands that build, test and lint it
//   test-commands.ts     those commands, narrowed to some tests
//   toolchains.ts        the programs that may run, where they are installed, their environment, and what they print
import type { Locate, Module } from '../languages/language.ts';
import type { BuildFile } from './build-file.ts';
import type { Formatter, Surroundings } from './disk.ts';
import type { InstalledPackages, Licensed } from './licenses.ts';
import type { Manifest, ManifestFormat } from './manifest.ts';
import type { ProgramRule } from './program-rule.ts';
import type { ProjectFiles } from './project-files.ts';
import type { ReportReader } from './test-report.ts';
import type { TestRules } from './test-suite.ts';
import type { TypeChecker } from './type-checker.ts';
import type { OtherVersionFiles, VersionFinder } from './versions.ts';

/** How the imports of one family of languages relate to the ecosystem's packages. */
export interface ImportRules {
  /** As in a language's `Linking.family`. */
  family: string;
  /** Reads the aliases, source roots and local packages that the project declares. */
  locator(files: ProjectFiles): Promise<Locate>;
  /**
   * The source of a module from outside the project, by absolute paths, if it is installed. `from` is the importing
   * file, which may itself be a library's; `around` is always that of a file of the project.
   */
  installed?(specifier: string, around: Surroundings, from: string): Module | undefined;
  isRelative(specifier: string): boolean;
  /** The package that an import needs. Gives nothing for the standard library, and for whatever is no package. */
  packageOf(specifier: string): string | undefined;
  /** Whether a declared dependency supplies the package that `packageOf` gave. */
  provides(declared: string, wanted: string): boolean;
}

/**
 * From a technology's name to the signs of it, with spaces between them. A sign is a package, or `file:name` for a file
 * beside a manifest or in the root. Signs are in lower case, and a closing `*` stands for any rest.
 */
export type Signs = Readonly<Record<string, string>>;

export interface Technologies {
  /** What the product is built on. */
  frameworks?: Signs;
  databases?: Signs;
  /** What it is built, tested and shipped with. */
  tools?: Signs;
}

export interface EntryPoint {
  path: string;
  kind: 'program' | 'package';
}

export interface EntryPointSearch {
  files: ProjectFiles;
  /** The project's own manifests of this ecosystem. */
  manifests: readonly Manifest[];
  /** The paths of the files in the family of languages that `imports` names. */
  sources: readonly string[];
  /** Those of them that are the project's own code: no tests, examples or vendored files. */
  ownSources: readonly string[];
  /** The files that an import leads to. */
  resolve(specifier: string): readonly string[];
}

/** Each field but `name` is one ability, which an ecosystem may lack. */
export interface Ecosystem {
  name: string;
  /** The package registry, if it is that of another ecosystem. Results show this name. */
  registry?: string;
  manifests?: readonly ManifestFormat[];
  /** The names of its lock files and of further settings that decide what is built. */
  buildSettings?: RegExp;
  /** Lock files of rival package managers, of which a project should have only one. */
  rivalLockFiles?: readonly string[];
  technologies?: Technologies;
  imports?: ImportRules;
  /** The files at which the outside comes in, as its manifests and customs tell. It needs `imports`. */
  entryPoints?(search: EntryPointSearch): EntryPoint[] | Promise<EntryPoint[]>;
  /** Globs, in lower case, of files that its tools run or obey without being asked. Editing one needs approval. */
  selfRunning?: readonly string[];
  /** The files that offer commands to build, test and lint. */
  buildFile?: BuildFile;
  tests?: TestRules;
  /** Each reads the default output of one test runner. */
  testReports?: readonly ReportReader[];
  typeChecker?: TypeChecker;
  /** The programs that `run` may start, by name. */
  programs?: Readonly<Record<string, ProgramRule>>;
  /** Where a project installs its own copies of tools, from any of its folders. */
  toolFolders?: readonly string[];
  /** The folders to put first on PATH, given the working folder and those above it. */
  pathEntries?(folders: readonly string[]): string[];
  /** The user's environment variables that its tools need to find their parts: regular expressions, with spaces between. */
  inheritedVariables?: string;
  /** Variables that are set for every program of the project. */
  environment?: Readonly<Record<string, string>>;
  /** Matches `NAME=value` for the environment variables that a command may set. None may hold code or name a program. */
  settableVariables?: RegExp;
  /** The formatter that the project has chosen and installed for a file. It only reads files. */
  formatter?(around: Surroundings): Formatter | undefined;
  /** The packages that are locked or installed for a manifest, with their licences. It asks no registry. */
  licenses?(installed: InstalledPackages): Licensed[] | Promise<Licensed[]>;
  /** Said in the licence report, where `licenses` cannot see all dependencies. */
  licenseLimit?: string;
  /** By file name. The first is the manifest, and the rest repeat its version. */
  versionFiles?: Readonly<Record<string, VersionFinder>>;
  otherVersionFiles?: OtherVersionFiles;
}
