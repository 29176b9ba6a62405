// Python: pip, uv, Poetry, PDM and Pipenv, with pytest, unittest and Django's test runner.

import type { Ecosystem } from '../ecosystem.ts';
import { inToml, inTomlLock } from '../versions.ts';
import { buildFile } from './commands.ts';
import { entryPoints } from './entry-points.ts';
import { imports } from './imports.ts';
import { licenses } from './licenses.ts';
import { MANIFESTS } from './manifest.ts';
import { formatter, pathEntries, programs, settableVariables, toolFolders } from './programs.ts';
import { technologies } from './technologies.ts';
import { pytest, unittest } from './test-reports.ts';
import { tests } from './tests.ts';
import { typeChecker } from './type-checker.ts';
import { otherVersionFiles } from './versions.ts';

const PROJECT_TABLES = [['project'], ['tool', 'poetry']];

export const pypi: Ecosystem = {
  name: 'pypi',
  manifests: MANIFESTS,
  buildSettings: /^(?:setup\.cfg|(?:uv|poetry|pdm|Pipfile)\.lock)$/,
  technologies,
  imports,
  buildFile,
  tests,
  typeChecker,
  testReports: [pytest, unittest],
  programs,
  toolFolders,
  pathEntries,
  settableVariables,
  formatter,
  licenses,
  versionFiles: { 'pyproject.toml': inToml(...PROJECT_TABLES), 'uv.lock': inTomlLock(...PROJECT_TABLES) },
  otherVersionFiles,
  entryPoints,
  selfRunning: [
    '{.venv,venv,site-packages}/**',
    '{setup,conftest,sitecustomize,usercustomize}.py',
    '*.pth',
    'pyproject.toml',
  ],
  inheritedVariables:
    'VIRTUAL_ENV CONDA_PREFIX PYENV_(?:ROOT|VERSION) PYTHONPATH (?:PIP|UV)_(?:INDEX_URL|CACHE_DIR) UV_PROJECT_ENVIRONMENT POETRY_(?:HOME|CACHE_DIR|VIRTUALENVS_\\w+)',
  // Python reuses a `.pyc` file if the source has the same size and the same time in seconds, which a quick edit can
  // leave unchanged.
  environment: { PYTHONDONTWRITEBYTECODE: '1', PYTHONUNBUFFERED: '1', PYTHONIOENCODING: 'utf-8' },
};
