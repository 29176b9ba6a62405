// What a file is for, as far as its path tells.
import type { Language } from '../languages/language.ts';

export type Purpose = 'source' | 'test' | 'example' | 'vendored' | 'docs' | 'log' | 'settings' | 'data';

const TEST_FOLDER =
  /(?:^|\/)(?:tests?|specs?|__tests?\w*__|__mocks__|e2e|testdata|fixtures?|[\w.]+[-_.]tests?|test[-_]\w+|androidTest)\//i;
const TEST_FILE =
  /(?:^|\/)(?:test_[^/]*|conftest\.py|tests?\.\w+)$|[._-](?:test|spec|tests|unittest)(?:-d)?\.\w+$|[a-z](?:Tests?|Spec|IT)\.(?:java|kt|cs|swift|scala|php|groovy)$/;
const EXAMPLE = /(?:^|\/)(?:_?examples?|samples?|demos?|bench(?:es|marks?)?|playgrounds?|docs?(?:_src)?|fuzz)\//i;
const VENDORED = /(?:^|\/)(?:vendor|_vendor|third[-_]?party|node_modules|dist)\/|\.min\.\w+$/i;
const LOG = /(?:^|\/)(?:change(?:log|s)|history|news|release[-_]?notes|authors|licen[sc]e|copying)(?:[^/]*$|\/)/i;
/** Below `src/main/`, folders spell a package name such as `com/example`. */
const PACKAGE_PATH = /(?<=(?:^|\/)src\/main\/).*\//;

export function purposeOf(fullPath: string, { role }: Language): Purpose {
  const path = fullPath.replace(PACKAGE_PATH, '');
  if (role === 'data' || /lock\.(?:json|yaml)$/.test(path)) return 'data';
  if (VENDORED.test(path)) return 'vendored';
  if (TEST_FOLDER.test(path) || TEST_FILE.test(path)) return 'test';
  if (role !== 'code' && LOG.test(path)) return 'log';
  if (role === 'prose') return 'docs';
  if (EXAMPLE.test(path)) return 'example';
  return role === 'settings' ? 'settings' : 'source';
}
