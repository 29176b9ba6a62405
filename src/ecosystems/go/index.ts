// Go modules.

import { FLAGS, offer } from '../build-file.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { each } from '../program-rule.ts';
import { imports } from './imports.ts';
import { licenses } from './licenses.ts';
import { goMod, goWork } from './manifest.ts';
import { technologies } from './technologies.ts';
import { goTest } from './test-report.ts';
import { tests } from './tests.ts';
import { typeChecker } from './type-checker.ts';

export const go: Ecosystem = {
  name: 'go',
  manifests: [goMod, goWork],
  technologies,
  imports,
  buildFile: {
    name: goMod.file,
    offers: ({ has }) => ({
      build: offer('go build ./...'),
      test: offer('go test ./...', String.raw`go test${FLAGS} \./\.\.\.`),
      lint: offer(has('.golangci.yml') || has('.golangci.yaml') ? 'golangci-lint run' : 'go vet ./...'),
    }),
  },
  tests,
  typeChecker,
  testReports: [goTest],
  programs: {
    go: {
      subcommands: 'build test vet run fmt generate mod get list doc version work env',
      refused: /(?:^|[= ])--?(?:exec|toolexec|vettool|extld)(?:[= ]|$)/,
      // These options of `go env` change the user's settings.
      refusedAfter: { env: /^--?[wu]\b/ },
    },
    ...each('gofmt golangci-lint staticcheck'),
  },
  settableVariables: /^(?:CGO_ENABLED|GO(?:OS|ARCH|DEBUG|MAXPROCS|EXPERIMENT|111MODULE)|GIN_MODE)=/,
  formatter({ file, folder, onPath }) {
    const program = file.endsWith('.go') && onPath('gofmt');
    return program ? { name: 'gofmt', command: [program], cwd: folder } : undefined;
  },
  licenses,
  inheritedVariables: 'GO(?:ROOT|PATH|BIN|CACHE|MODCACHE|FLAGS|PROXY|PRIVATE|SUMDB|NOSUMDB|TOOLCHAIN) CGO_ENABLED',
};
