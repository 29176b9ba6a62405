// An ecosystem is one folder and one line of the registry, so no other code may name one.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ECOSYSTEMS } from '../../src/ecosystems/registry.ts';

/** These name a tool for another reason than to support its ecosystem. */
const EXCEPTIONS = {
  'operations/run/run.ts': 'examples for the reader of a description',
  'features/history/lineage/mechanical.ts': 'words that commit messages use',
  'platform/config/sections/change.ts': 'an example in the description of a setting',
  'platform/config/assets.ts': "codelore's own package",
  'platform/config/version.ts': "codelore's own package",
  'platform/process/launch.ts': 'how codelore itself was installed',
  'platform/secrets/': 'the shapes of tokens and of the settings that hold them',
  'project/classifier.ts': 'the one table of what paths are for',
};
/** Names of programs that are also plain words, or that codelore itself runs on. */
const PLAIN_WORDS = /^(?:node|next|go|make|just|black|coverage|bundle|pub|hex|gem|rails|vite|ng|ava|pest|turbo)$/;

const names = ECOSYSTEMS.flatMap(({ name, programs = {}, versionFiles = {}, rivalLockFiles = [] }) => [
  name,
  ...Object.keys(programs).filter((program) => !program.includes('/')),
  ...Object.keys(versionFiles),
  ...rivalLockFiles,
]);
const LANGUAGES = 'python ruby php swift zig haskell astro tsx cmake prisma rake'.split(' ');
const words = [...names, 'go.mod', 'pom.xml', 'Gemfile', 'tsconfig']
  .filter((name) => !PLAIN_WORDS.test(name) && !LANGUAGES.includes(name))
  .map((name) => name.replaceAll('.', String.raw`\\?\.`));
const NAMED = new RegExp(String.raw`(?<![\w.-])(?:${words.join('|')})(?![\w-])`, 'i');

const withoutComments = (source) => source.replace(/^\s*(?:\/\/|\/?\*).*/gm, '');

test('shared code names no ecosystem', () => {
  const shared = readdirSync('src', { recursive: true })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => path.endsWith('.ts') && !/^(?:languages\/|ecosystems\/(?:[^/]+\/|registry\.ts))/.test(path));
  const naming = shared.flatMap((path) => {
    const [name] = NAMED.exec(withoutComments(readFileSync(`src/${path}`, 'utf8'))) ?? [];
    return name && !Object.keys(EXCEPTIONS).some((start) => path.startsWith(start)) ? `${path}: ${name}` : [];
  });
  expect(naming).toEqual([]);
  expect(["name === 'Cargo.toml'", String.raw`/^package\.json$/`, "['pytest']"].every((code) => NAMED.test(code))).toBe(
    true,
  );
});

test('each folder is one line of the registry', () => {
  const folders = readdirSync('src/ecosystems', { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const names = folders.map(({ name }) => name).filter((name) => name !== 'frameworks');
  expect(ECOSYSTEMS.map(({ name }) => name).sort()).toEqual(names.sort());
});
