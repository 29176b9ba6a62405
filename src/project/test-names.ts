// The usual names and locations of test files.
import { posix } from 'node:path';
import { squash } from '../core/words.ts';
import { fileName, folderOf } from '../platform/workspace/paths.ts';

const TEST_NAME = /^(?:conftest|tests?)\.\w+$|^test_|[._-](?:tests?|spec|unittest|cy)(?:-d)?\.\w+$/;
/** Applies only to languages that name a file after its class. Elsewhere `SpeedTest` and `apiSpec` are product code. */
const TEST_CLASS = /[a-z\d](?:Tests?|Spec|IT)\.(?:java|kt|cs|swift|scala|php|groovy)$/;
const TEST_AFFIX = /^tests?[-_]|^Test(?=[A-Z])|[-_](?:tests?|spec|unittest)$|(?<=[a-z\d])(?:Tests?|TestCase|Spec|IT)$/g;
const TEST_FOLDERS = ['tests', 'test', '__tests__', 'spec'];
/** A file with such a name is identified by its folder's name. */
const FOLDER_FILE = /^(?:index|__init__|mod|lib|main|readme|tests?)$/i;

export function hasTestName(path: string): boolean {
  const name = fileName(path);
  return TEST_NAME.test(name) || TEST_CLASS.test(name);
}

/** What a file's name says that it is about: `cache` for `cache.ts`, `test_cache.py` and `cache/index.test.ts`. */
export function subjectOf(path: string): string {
  const [stem = ''] = fileName(path).split('.');
  const subject = stem.replace(TEST_AFFIX, '');
  return squash(FOLDER_FILE.test(subject) ? (path.split('/').at(-2) ?? subject) : subject);
}

/**
 * The conventional folders for a file's tests: its own, a test folder near it, or one in a tree that mirrors its own.
 */
export function testFoldersFor(path: string): Set<string> {
  const own = folderOf(path);
  const parts = own.split('/').filter(Boolean);
  const folders = new Set([own]);
  for (let depth = parts.length; depth >= 0; depth--) {
    const [above, rest] = [parts.slice(0, depth), parts.slice(depth)];
    for (const name of TEST_FOLDERS)
      for (const mirror of [[], rest, rest.slice(1)]) folders.add(posix.join(...above, name, ...mirror));
  }
  return folders;
}
