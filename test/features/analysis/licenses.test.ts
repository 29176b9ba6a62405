import { homedir } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { licensesReport } from '../../../src/features/analysis/licenses.ts';
import { classOf } from '../../../src/features/analysis/licenses-spdx.ts';
import { openProject } from '../../../src/project/project.ts';
import { createRepo, writeFiles } from '../../support/repo.ts';

async function report(files, request = {}) {
  const project = await openProject(createRepo(files, { git: false }).root);
  onTestFinished(() => project.close());
  return licensesReport(project, request, { via: 'library', signal: project.signal, maxWaitMs: 0, progress() {} });
}

test.each([
  ['MIT OR GPL-3.0-only', 'permissive'],
  ['MIT AND GPL-3.0-only', 'strong-copyleft'],
  ['(MIT OR Apache-2.0) AND LGPL-2.1+', 'weak-copyleft'],
  ['GPL-2.0-only WITH Classpath-exception-2.0', 'weak-copyleft'],
  ['AGPL-3.0-or-later', 'network-copyleft'],
  ['MIT/Apache-2.0', 'permissive'],
  ['GNU Lesser General Public License v3', 'weak-copyleft'],
  ['GPLv3', 'strong-copyleft'],
  ['BUSL-1.1', 'restricted'],
  ['SEE LICENSE IN LICENSE.txt', 'unknown'],
  ['LicenseRef-Ours AND MIT', 'unknown'],
  [undefined, 'unknown'],
])('%s is %s', (license, expected) => expect(classOf(license)).toBe(expected));

test('reads lock files and installed packages, and shows unknown as unknown', async () => {
  const json = JSON.stringify;
  const files = {
    'package.json': `\uFEFF${json({ name: 'app', dependencies: { a: '1', absent: '^2' }, devDependencies: { c: '1' } })}`,
    'package-lock.json': json({
      packages: {
        'node_modules/a': { version: '1.0.0', license: 'MIT' },
        'node_modules/a/node_modules/@s/b': { version: '2.0.0', license: 'GPL-3.0-only' },
        'node_modules/c': { version: '1.0.0', license: 'MPL-2.0', dev: true },
      },
    }),
    'web/package.json': json({ dependencies: { a: '1', d: '1' } }),
    'web/node_modules/.pnpm/d@1/node_modules/d/package.json': json({ version: '1.1.0', license: { type: 'AGPL-3.0' } }),
    'py/requirements.txt': 'Some_Lib>=1\r\n',
    'py/.venv/lib/python3.12/site-packages/some_lib-1.dist-info/METADATA':
      'Name: Some_Lib\nVersion: 1\nClassifier: License :: OSI Approved :: GNU Lesser General Public License v3 (LGPLv3)\n',
    'php/composer.json': '{}',
    'php/composer.lock': '{',
  };
  const { summary, findings, gaps } = await report(files);
  expect(findings.map(({ ref, text }) => `${ref} ${text}`)).toEqual([
    'web/package.json d 1.1.0: AGPL-3.0 (network copyleft)',
    'package.json @s/b 2.0.0: GPL-3.0-only (strong copyleft)',
    'py/requirements.txt some-lib 1: LGPL-3.0-only (weak copyleft)',
    'package.json c 1.0.0: MPL-2.0 (weak copyleft), for development only',
    'package.json absent ^2: unknown',
  ]);
  expect(summary).toBe(
    '6 dependencies: 1 network copyleft, 1 strong copyleft, 2 weak copyleft, 1 unknown, 1 permissive.',
  );
  expect(gaps.map(({ code }) => code)).toEqual(['bad-manifest', 'not-installed']);
  expect((await report(files, { path: 'web' })).summary).toBe('2 dependencies: 1 network copyleft, 1 permissive.');
});

test('reads the package caches of Cargo, Go and Maven', async () => {
  for (const name of ['CARGO_HOME', 'GOMODCACHE', 'GOPATH']) vi.stubEnv(name, undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  const coordinates = (artifact) => `<groupId>org.x</groupId><artifactId>${artifact}</artifactId><version>1</version>`;
  writeFiles(homedir(), {
    '.cargo/registry/src/index/r-1.0.0/Cargo.toml': '[package]\nlicense = "GPL-2.0-or-later"\n',
    'go/pkg/mod/example.com/!big/m@v1.0.0/LICENSE':
      'Mozilla Public License, version 2.0\n\nGNU General Public License, Version 2.0',
    '.m2/repository/org/x/j/1/j-1.pom': `<project><parent>${coordinates('p')}</parent></project>`,
    '.m2/repository/org/x/p/1/p-1.pom':
      '<project><licenses><license><name>Eclipse Public License v2.0</name></license></licenses></project>',
  });
  const { findings } = await report({
    'Cargo.toml': '[package]\nname = "app"\n[dependencies]\nr = "1"\n',
    'Cargo.lock':
      '[[package]]\nname = "r"\nversion = "1.0.0"\nsource = "registry"\n[[package]]\nname = "app"\nversion = "0.1.0"\n',
    'go.mod': 'module example.com/app\nrequire example.com/Big/m v1.0.0\n',
    'pom.xml': `<project><dependencies><dependency>${coordinates('j')}</dependency></dependencies></project>`,
  });
  expect(findings.map(({ name, license }) => `${name} ${license}`)).toEqual([
    'r GPL-2.0-or-later',
    'example.com/Big/m MPL-2.0',
    'org.x:j EPL-2.0',
  ]);
});
