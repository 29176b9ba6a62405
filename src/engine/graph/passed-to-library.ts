// Decides whether the project hands an object of one of its types to a library.
import { OP } from '../../languages/expression.ts';
import { SITE } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { filesUsing, type Graph, memoizePerGraph } from './graph.ts';
import { importsOf } from './imports.ts';
import { contents } from './members.ts';
import type { Sym } from './symbol.ts';
import type { Value } from './value.ts';

/** Whether the argument is an instance of the type, or an object of options with one among its values. */
function holdsInstance(graph: Graph, file: IndexedFile, argument: number, type: Sym): boolean {
  const links = graph.links(file);
  const parts = links.op(argument) === OP.object ? links.operands(argument) : [argument];
  return parts
    .flatMap((part) => contents(graph, graph.evaluate(file, part)))
    .some((value) => value.kind === 'instance' && value.symbol === type);
}

/** Without declared interfaces, a library that is handed an object may call any of its methods. */
export const isPassedToLibrary = memoizePerGraph((graph, type: Sym): boolean =>
  filesUsing(graph, type.definition.name).some((file) => {
    const links = graph.links(file);
    const libraries = importsOf(graph, file).flatMap(({ resolved, specifier }) => (resolved ? [] : specifier));
    const isLibrary = (value: Value): boolean =>
      value.kind === 'foreign' && libraries.some((library) => `${value.path}.`.startsWith(`${library}.`));
    return (
      file.purpose !== 'test' &&
      links.sites().some(({ kind, expressionId }) => {
        const [callee, ...given] = kind === SITE.call ? links.operands(expressionId) : [];
        return (
          graph.evaluate(file, callee).some(isLibrary) && given.some((one) => holdsInstance(graph, file, one, type))
        );
      })
    );
  }),
);
