// What a file is for, mostly by its path.
import type { Language } from '../../languages/language.ts';
import type { Facts } from './facts.ts';

export type Purpose = 'source' | 'test' | 'example' | 'vendored' | 'docs' | 'log' | 'settings' | 'data';

const TEST_FOLDER =
  /(?:^|\/)(?:tests?|specs?|__tests?\w*__|__mocks__|e2e|testdata|fixtures?|[\w.]+[-_.]tests?|test[-_]\w+|androidTest)\//i;
const TEST_FILE =
  /(?:^|\/)(?:conftest\.py|tests?\.\w+)$|[._-](?:test|spec|tests|unittest)(?:-d)?\.\w+$|[a-z](?:Tests?|Spec|IT)\.(?:java|kt|cs|swift|scala|php|groovy)$/;
const TEST_PREFIX = /(?:^|\/)test_[^/]*$/;
const EXAMPLE = /(?:^|\/)(?:_?examples?|samples?|demos?|bench(?:es|marks?)?|playgrounds?|docs?(?:_src)?|fuzz)\//i;
const VENDORED = /(?:^|\/)(?:vendor|_vendor|third[-_]?party|node_modules|dist)\/|\.min\.\w+$/i;
const LOG = /(?:^|\/)(?:change(?:log|s)|history|news|release[-_]?notes|authors|licen[sc]e|copying)(?:[^/]*$|\/)/i;
/** Below `src/main/`, folders spell a package name such as `com/example`. */
const PACKAGE_PATH = /(?<=(?:^|\/)src\/main\/).*\//;

/** A product may offer a `test_utils` or a `test_client`: a file of several functions, none of which is a test. */
function isLibrary({ definitions }: Facts): boolean {
  const functions = definitions.filter(({ kind }) => kind === 'function' || kind === 'method' || kind === 'test');
  return (
    functions.length >= 5 &&
    !functions.some(({ kind, name }) => kind === 'test' || /^(?:test|main$|it_|should)|Test/.test(name))
  );
}

export function purposeOf(fullPath: string, { role }: Language, facts?: Facts): Purpose {
  const path = fullPath.replace(PACKAGE_PATH, '');
  if (role === 'data' || /lock\.(?:json|yaml)$/.test(path)) return 'data';
  if (VENDORED.test(path)) return 'vendored';
  if (TEST_FOLDER.test(path) || TEST_FILE.test(path)) return 'test';
  if (TEST_PREFIX.test(path) && !(facts && isLibrary(facts))) return 'test';
  if (role !== 'code' && LOG.test(path)) return 'log';
  if (role === 'prose') return 'docs';
  if (EXAMPLE.test(path)) return 'example';
  return role === 'settings' ? 'settings' : 'source';
}
