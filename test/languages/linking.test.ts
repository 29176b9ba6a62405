// Every language's fixtures: whole results are compared, so an extra edge fails as a missing one does.
import { expect, test } from 'vitest';
import { stackOf } from '../../src/engine/graph/application/stack.ts';
import { edgesInto, edgesOutOf, implementationEdges } from '../../src/engine/graph/edges.ts';
import { importEdges } from '../../src/engine/graph/imports.ts';
import { graphOf } from '../../src/engine/graph/open.ts';
import { symbolsIn } from '../../src/engine/graph/symbol.ts';
import { TRAVERSALS } from '../../src/engine/graph/traversals.ts';
import { indexOf } from '../../src/engine/indexer/index.ts';
import { nameOf } from '../../src/engine/indexer/symbols.ts';
import { openProject } from '../../src/project/project.ts';
import { createRepo } from '../support/repo.ts';
import { FIXTURES } from './fixture.ts';

const SIGNS = { exact: '', likely: '~', possible: '?' };

async function answersFor(files, withUses) {
  const project = await openProject(createRepo(files, { git: false }).root);
  try {
    const call = { via: 'library', signal: project.signal, maxWaitMs: Number.POSITIVE_INFINITY, progress() {} };
    const graph = await graphOf(project, await indexOf(project).snapshot(call));
    const nameIn = (symbol) => {
      const namesakes = symbolsIn(symbol.file).filter(
        (other) => nameOf(other) === nameOf(symbol) && other.definition.kind === symbol.definition.kind,
      );
      return namesakes.length > 1 ? `${nameOf(symbol)}:${symbol.definition.line}` : nameOf(symbol);
    };
    const mark = ({ file, line }, text) => `${file.path}:${line} ${text}`;
    const callMark = (edge) => mark(edge, SIGNS[edge.certainty] + nameIn(edge.to));
    const stack = await stackOf(graph);
    const calls = graph.files.flatMap((file) => TRAVERSALS.callees.edges(graph, file, stack));
    const marks = [
      ...calls.map(callMark),
      ...(withUses ? graph.files : [])
        .flatMap((file) => edgesOutOf(graph, file))
        .filter(({ kind }) => kind === 'reference')
        .map((edge) => mark(edge, `uses ${SIGNS[edge.certainty]}${nameIn(edge.to)}`)),
      ...graph.files.flatMap((file) => importEdges(graph, file)).map((edge) => mark(edge, `imports ${edge.to.path}`)),
      ...graph.files
        .flatMap(symbolsIn)
        .filter(({ definition }) => definition.kind !== 'impl')
        .flatMap((symbol) => implementationEdges(graph, symbol))
        .map((edge) => mark(edge, `implements ${nameIn(edge.to)}`)),
    ];
    return {
      marks: [...new Set(marks)].sort(),
      unseenFromCallee: calls
        .filter((edge) => !edgesInto(graph, edge.to).map(callMark).includes(callMark(edge)))
        .map(callMark),
      definitions: graph.files.map((file) =>
        `${file.path}: ${symbolsIn(file)
          .map((symbol) => `${symbol.definition.kind} ${nameOf(symbol)}`)
          .join(', ')}`.trim(),
      ),
      flawed: graph.snapshot.files
        .filter(({ facts, language }) => (language.grammar || language.host) && facts.summary.flaw)
        .map(({ path }) => path),
    };
  } finally {
    await project.close();
  }
}

test.each(FIXTURES)('$name', async ({ files, marks, definitions }) => {
  const withUses = marks.some((mark) => mark.includes(' uses '));
  const answers = await answersFor(files, withUses);
  expect(answers.flawed).toEqual([]);
  expect(answers.marks).toEqual(marks.toSorted());
  expect(answers.unseenFromCallee).toEqual([]);
  if (definitions) expect(answers.definitions).toEqual(definitions);

  const onWindows = Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
  expect(await answersFor(Object.fromEntries(onWindows), withUses)).toEqual(answers);
});
