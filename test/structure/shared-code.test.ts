// A language, an ecosystem or a framework is one folder and one registry line, so the rest of src/ never names one.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { LANGUAGES } from '../../src/languages/registry.ts';

const HOMES = ['languages', 'ecosystems', 'ecosystems/frameworks'];

/** Tables that also cover what has no folder, so that adding one needs no change to them. */
const EXCEPTIONS = {
  'project/classifier.ts': 'the usual names of templates and translations',
  'project/entry-names.ts': 'the usual names of entry files',
  'languages/names.ts': 'the names of languages, most of which have no grammar',
  'ecosystems/frameworks/unread.ts': 'the frameworks that have no folder',
  'project/test-names.ts': 'the usual names of tests',
};

/** These folders are named with everyday words, which shared code may use in their other senses. */
const EVERYDAY_WORDS = [
  'component',
  'template',
  'markup',
  'shell',
  'shared',
  'frameworks',
  'make',
  'just',
  'hex',
  'c',
  'graphql',
];

const foldersIn = (home) =>
  readdirSync(`src/${home}`, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
const code = LANGUAGES.filter(({ role }) => role === 'code');
const names = new Set([...HOMES.flatMap(foldersIn), ...code.map(({ name }) => name.toLowerCase())]);
for (const word of EVERYDAY_WORDS) names.delete(word);
const endings = new Set(code.flatMap(({ files }) => files.flatMap((file) => /^\.(\w+)$/.exec(file)?.[1] ?? [])));
// Notebooks, pages and style sheets are also plain file formats, which masking and searches of text must know.
names.delete('notebook');
for (const format of ['ipynb', 'html', 'htm', 'css', 'scss']) endings.delete(format);
const isInHome = (path) =>
  !path.includes('/shared/') && /^(?:languages|ecosystems(?:\/frameworks)?)\/(?!frameworks\/[^/]+$)[^/]+\//.test(path);

/** Imports from a home, strings that are a name or a file ending, and patterns that look for an ending. */
function namings(path, text) {
  const found = [];
  const visit = (node) => {
    // Our own HTTP server imports a package that is also a framework.
    if (ts.isImportDeclaration(node) && !node.moduleSpecifier.text.startsWith('.')) return;
    if (ts.isStringLiteralLike(node)) {
      const isImport = /^\.\.?\//.test(node.text) && isInHome(posix.join(posix.dirname(path), node.text));
      if (isImport || names.has(node.text.toLowerCase()) || endings.has(/^\.(\w+)$/.exec(node.text)?.[1]))
        found.push(node.text);
    } else if (ts.isRegularExpressionLiteral(node)) {
      const afterDots = [...node.text.matchAll(/\\\.(\w+|\(\?:.*?\))/g)].map((match) => match[1]);
      const words = afterDots.flatMap((part) => part.replace(/\\\w|\[[^\]]*\]/g, ' ').match(/\w+/g) ?? []);
      if (words.some((word) => endings.has(word))) found.push(node.text);
    }
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest));
  return found;
}

test.each([
  "if (language.name === 'Python') skip();",
  "const runner = manifest.ecosystem === 'cargo';",
  "path.endsWith('.rs');",
  '/\\.(?:md|rb)$/.test(path);',
  "import { rules } from '../../languages/go/rules.ts';",
  "await import('../../ecosystems/frameworks/django/index.ts');",
])('this counts as naming one: %s', (text) => {
  expect(namings('features/impact/a.ts', text)).toHaveLength(1);
});

test('shared code names no language, ecosystem or framework', () => {
  const shared = readdirSync('src', { recursive: true })
    .map((path) => path.replaceAll('\\', '/'))
    .filter(
      (path) =>
        path.endsWith('.ts') && !isInHome(path) && !path.includes('frameworks/shared/') && !(path in EXCEPTIONS),
    )
    .filter((path) => !HOMES.some((home) => path === `${home}/registry.ts`));
  expect(shared.length).toBeGreaterThan(100);
  const found = shared.flatMap((path) =>
    namings(path, readFileSync(`src/${path}`, 'utf8')).map((text) => `${path}: ${text}`),
  );
  expect(found).toEqual([]);
});
