// Opens a small application and tells which handler each request reaches.
import { createRepo } from '../../support/repo.ts';

export async function application(files) {
  const repo = createRepo(files);
  const lore = await repo.open();
  /** The handler's name, or its lines if it has none. */
  const handlerOf = (request) =>
    lore.read({ targets: [request] }).then(
      ({ items }) => items[0].ref.replace(/.*#/, ''),
      ({ code }) => code,
    );
  return {
    repo,
    lore,
    /** For the keys of `expected`, what they reach. */
    async reached(expected) {
      const found = {};
      for (const request of Object.keys(expected)) found[request] = await handlerOf(request);
      return found;
    },
  };
}
