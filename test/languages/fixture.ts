// A fixture is one text that holds several files, each after a line `=== path`, with the answers beside the code:
//
//   cache.flush()   @@ Cache.flush, ~Disk.flush, ?Tape.flush     calls: exact, ~likely, ?possible
//   import './a'    @@ imports a.ts
//   class B extends A {}   @@ implements A
//   FROM users   @@ uses users      references that are no calls; checked only in a fixture that marks some
//
// `name:12` tells apart overloads by their line. A last section `=== definitions` lists each file's outline.
import { readdirSync, readFileSync } from 'node:fs';

export function parseFixture(text) {
  const [, ...sections] = text.split(/^=== (.+)\n/m);
  const fixture = { files: {}, marks: [], definitions: undefined };
  for (let index = 0; index < sections.length; index += 2) {
    const [path, body] = sections.slice(index, index + 2);
    if (path === 'definitions') fixture.definitions = body.trim().split('\n');
    else {
      fixture.files[path] = body.replace(/ *@@ .*/g, '');
      body.split('\n').forEach((line, row) => {
        for (const mark of /@@ (.*)/.exec(line)?.[1].split(', ') ?? [])
          fixture.marks.push(`${path}:${row + 1} ${mark}`);
      });
    }
  }
  return fixture;
}

export const FIXTURES = readdirSync('src/languages', { recursive: true })
  .filter((path) => /fixtures.+\.txt$/.test(path))
  .map((path) => ({
    name: path.replaceAll('\\', '/'),
    ...parseFixture(readFileSync(`src/languages/${path}`, 'utf8')),
  }));
