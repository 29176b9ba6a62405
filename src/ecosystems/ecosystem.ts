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
   * Finds the installed source of a module from outside the project, as absolute paths. `from` is the importing file,
   * which may itself be in a library. `around` always belongs to a file of the project.
   */
  installed?(specifier: string, around: Surroundings, from: string): Module | undefined;
  isRelative(specifier: string): boolean;
  /**
   * Returns the package that an import needs, or undefined for the standard library and anything else that is not a
   * package.
   */
  packageOf(specifier: string): string | undefined;
  /** Whether a declared dependency supplies the package that `packageOf` returned. */
  provides(declared: string, wanted: string): boolean;
}

/**
 * Maps a technology's name to its indicators, separated by spaces. An indicator is a package name, or `file:name` for a
 * file beside a manifest or in the root. Indicators are in lower case, and a final `*` is a wildcard.
 */
export type Indicators = Readonly<Record<string, string>>;

export interface Technologies {
  /** What the product is built on. */
  frameworks?: Indicators;
  databases?: Indicators;
  /** What it is built, tested and shipped with. */
  tools?: Indicators;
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
  /** The sources that are the project's own code, without tests, examples and vendored files. */
  ownSources: readonly string[];
  /** The files that an import leads to. */
  resolve(specifier: string): readonly string[];
}

/** Every field but `name` is an optional capability. */
export interface Ecosystem {
  name: string;
  /** The name of the package registry, if it is shared with another ecosystem. Results show this name. */
  registry?: string;
  manifests?: readonly ManifestFormat[];
  /** Matches the names of its lock files and of other settings files that affect the build. */
  buildSettings?: RegExp;
  /** The lock files of competing package managers. A project should have only one of them. */
  rivalLockFiles?: readonly string[];
  technologies?: Technologies;
  imports?: ImportRules;
  /** Finds the project's entry points from its manifests and conventions. It requires `imports`. */
  entryPoints?(search: EntryPointSearch): EntryPoint[] | Promise<EntryPoint[]>;
  /** Lower-case globs of the files that its tools run or load automatically. Editing one needs approval. */
  selfRunning?: readonly string[];
  /** The files that offer commands to build, test and lint. */
  buildFile?: BuildFile;
  tests?: TestRules;
  /** Each reads the default output of one test runner. */
  testReports?: readonly ReportReader[];
  typeChecker?: TypeChecker;
  /** The programs that `run` may start, by name. */
  programs?: Readonly<Record<string, ProgramRule>>;
  /** The folders in which a project installs its own tools, relative to any of its folders. */
  toolFolders?: readonly string[];
  /** The folders to put first on PATH, given the working folder and those above it. */
  pathEntries?(folders: readonly string[]): string[];
  /** The user's environment variables that its tools need, as regular expressions separated by spaces. */
  inheritedVariables?: string;
  /** Variables that are set for every program of the project. */
  environment?: Readonly<Record<string, string>>;
  /** Matches `NAME=value` for the environment variables that a command may set. None may hold code or name a program. */
  settableVariables?: RegExp;
  /** The formatter that the project has chosen and installed for a file. It only reads files. */
  formatter?(around: Surroundings): Formatter | undefined;
  /** The packages that are locked or installed for a manifest, with their licences. It asks no registry. */
  licenses?(installed: InstalledPackages): Licensed[] | Promise<Licensed[]>;
  /** A note for the licence report, if `licenses` cannot see all dependencies. */
  licenseLimit?: string;
  /** Finds the project's version, by file name. The first file is the manifest, and the others repeat its version. */
  versionFiles?: Readonly<Record<string, VersionFinder>>;
  otherVersionFiles?: OtherVersionFiles;
}
