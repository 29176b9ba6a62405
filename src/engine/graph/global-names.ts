// Resolves names that are visible in a whole project without an import, such as the tag of a registered component.
import { prefer } from '../../core/prefer.ts';
import { hasTestName } from '../../project/test-names.ts';
import { exportsGlobal } from '../indexer/links.ts';
import type { IndexedFile } from '../indexer/snapshot.ts';
import { filesUsing, type Graph, linkingOf } from './graph.ts';
import { moduleMember } from './members.ts';
import { sharedFolders } from './namespaces.ts';
import { distinct, type Values } from './value.ts';

/** A repository may hold several applications that reuse a name, so the files nearest to `from` win. */
export function globalNamed(graph: Graph, from: IndexedFile, name: string): Values | undefined {
  const offers = filesUsing(graph, exportsGlobal(name))
    // A name that is prefixed with its language family is visible to every language, as a schema's models are.
    .filter(
      (file) => linkingOf(file).family === linkingOf(from).family || name.startsWith(`<${linkingOf(file).family} `),
    )
    .map((file) => ({ file, values: moduleMember(graph, { files: [file.path] }, name, from) ?? [] }));
  // A test may register a stub, which the application never sees.
  const visible = offers.filter(({ file }) => !hasTestName(file.path) || file === from);
  const stated = prefer(visible, ({ values }) => values.some(({ guessed }) => !guessed));
  const closeness = stated.map(({ file }) => sharedFolders(file.path, from.path));
  const closest = closeness.reduce((most, count) => Math.max(most, count), 0);
  const found = distinct(stated.flatMap(({ values }, index) => (closeness[index] === closest ? values : [])));
  return found.length > 0 ? found : undefined;
}
