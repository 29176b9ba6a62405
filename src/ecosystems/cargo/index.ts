// Rust: Cargo.

import { FLAGS, offer } from '../build-file.ts';
import { parseFile } from '../disk.ts';
import type { Ecosystem, EntryPoint } from '../ecosystem.ts';
import { declaredEntries } from '../manifest.ts';
import { at, strings } from '../parse.ts';
import { each } from '../program-rule.ts';
import { inToml, inTomlLock } from '../versions.ts';
import { imports } from './imports.ts';
import { licenses } from './licenses.ts';
import { cargoToml } from './manifest.ts';
import { technologies } from './technologies.ts';
import { cargoTest } from './test-report.ts';
import { tests } from './tests.ts';
import { typeChecker } from './type-checker.ts';

export const cargo: Ecosystem = {
  name: 'cargo',
  manifests: [cargoToml],
  buildSettings: /^Cargo\.lock$/,
  technologies,
  imports,
  buildFile: {
    name: cargoToml.file,
    offers({ manifests: [manifest] }) {
      const all = manifest?.members?.length ? ' --workspace' : '';
      return {
        build: offer(`cargo build${all}`),
        test: offer(`cargo test${all}`, `cargo (?:test|nextest run)${FLAGS}`),
        lint: offer(`cargo clippy${all}`, `cargo clippy${FLAGS}(?: -- -D warnings)?`),
        format: offer('cargo fmt --all'),
      };
    },
  },
  tests,
  typeChecker,
  testReports: [cargoTest],
  programs: {
    cargo: {
      subcommands:
        'build b check c test t nextest bench run r clippy fmt doc tree metadata add remove update fetch clean',
      options: '-q --quiet --locked --offline --frozen',
      refused: /^(?:--config|-Z)/,
    },
    ...each('rustfmt rustc'),
  },
  settableVariables: /^RUST_(?:BACKTRACE|LOG|TEST_THREADS)=/,
  formatter({ file, folder, find, onPath }) {
    const program = file.endsWith('.rs') && onPath('rustfmt');
    if (!program) return undefined;
    const editions = find('Cargo.toml')
      .map((path) => parseFile(path, cargoToml.read)?.document)
      .flatMap((document) => [at(document, 'package', 'edition'), at(document, 'workspace', 'package', 'edition')]);
    const edition = editions.find((value) => /^\d{4}$/.test(String(value))) ?? 2021;
    // Without this variable, rustup would download the toolchain that a project names.
    return {
      name: 'rustfmt',
      command: [program, `--edition=${edition}`],
      cwd: folder,
      env: { RUSTUP_AUTO_INSTALL: '0' },
    };
  },
  licenses,
  versionFiles: { 'Cargo.toml': inToml(['package']), 'Cargo.lock': inTomlLock(['package']) },
  entryPoints({ manifests, ownSources }) {
    const declared = declaredEntries(manifests);
    const libraries = declaredEntries(
      manifests.map((one) => ({ ...one, entries: strings.parse([at(one.document, 'lib', 'path')]) })),
    );
    return ownSources.flatMap((path): EntryPoint[] => {
      if (libraries.has(path) || /(?:^|\/)lib\.rs$/.test(path)) return [{ path, kind: 'package' }];
      return declared.has(path) ? [{ path, kind: 'program' }] : [];
    });
  },
  selfRunning: ['.cargo/**', 'build.rs', 'cargo.toml', 'rust-toolchain*'],
  inheritedVariables: '(?:CARGO|RUSTUP)_HOME RUSTUP_TOOLCHAIN CARGO_TARGET_DIR RUSTFLAGS',
};
