// The uses of one definition, as `trace` and `rename` get them. Each file in `uses/` holds small projects:
//
//   ### what it shows -> Cache.size       starts a project and names the target; `name:12` picks an overload by its line
//   cache.size   @@ sure                  every sure and every possible use is marked, so an extra one fails too
//   other.size   @@ possible
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { edgesInto } from '../../src/engine/graph/edges.ts';
import { graphOf } from '../../src/engine/graph/open.ts';
import { symbolsIn } from '../../src/engine/graph/symbol.ts';
import { indexOf } from '../../src/engine/indexer/index.ts';
import { nameOf } from '../../src/engine/indexer/symbols.ts';
import { openProject } from '../../src/project/project.ts';
import { createRepo } from '../support/repo.ts';
import { parseFixture } from './fixture.ts';

const FOLDER = 'test/languages/uses';

const CASES = readdirSync(FOLDER).flatMap((file) =>
  readFileSync(`${FOLDER}/${file}`, 'utf8')
    .split(/^### /m)
    .slice(1)
    .map((text) => {
      const [title, target] = text.slice(0, text.indexOf('\n')).split(' -> ');
      return { title: `${file}: ${title}`, target, ...parseFixture(text) };
    }),
);

test.each(CASES)('$title', async ({ target, files, marks }) => {
  const project = await openProject(createRepo(files, { git: false }).root);
  try {
    const call = { via: 'library', signal: project.signal, maxWaitMs: Number.POSITIVE_INFINITY, progress() {} };
    const graph = await graphOf(project, await indexOf(project).snapshot(call));
    const symbol = graph.files
      .flatMap(symbolsIn)
      .find((one) => [nameOf(one), `${nameOf(one)}:${one.definition.line}`].includes(target));
    expect(symbol, 'the target is defined').toBeDefined();
    const found = edgesInto(graph, symbol)
      .filter(({ kind }) => kind !== 'import')
      .map(({ file, line, certainty }) => `${file.path}:${line} ${certainty === 'possible' ? certainty : 'sure'}`);
    expect([...new Set(found)].sort()).toEqual(marks.toSorted());
    expect(graph.files.filter(({ facts }) => facts.summary.flaw).map(({ path }) => path)).toEqual([]);
  } finally {
    await project.close();
  }
});
