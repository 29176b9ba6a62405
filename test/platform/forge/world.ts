// The issues and pull requests that a mock forge serves, with a clock of its own.
import { createHash } from 'node:crypto';

export const hashOf = (text) => createHash('sha1').update(String(text)).digest('hex');

export function createWorld() {
  let time = Date.parse('2024-03-01T00:00:00Z');
  let [lastNumber, lastId] = [0, 9000];
  const now = () => new Date(time).toISOString().replace('.000', '');
  /** Each change takes ten minutes, and is followed by as many. */
  const tick = (seconds = 600) => {
    time += seconds * 1000;
    const at = now();
    time += seconds * 1000;
    return at;
  };
  const add = (fields) => {
    const at = tick();
    const defaults = { title: `Title ${lastNumber + 1}`, body: null, author: 'author', state: 'open', labels: [] };
    const item = { number: ++lastNumber, ...defaults, createdAt: at, updatedAt: at, comments: [], ...fields };
    world.items.push(item);
    return item;
  };
  const world = {
    id: 77,
    path: 'acme/shop',
    items: [],
    /** File texts by `commit:path`. */
    files: {},
    now,
    tick,
    issue: (fields = {}) => add({ kind: 'issue', ...fields }),
    /** `commits` are `{ hash, message }`. With a `mergeCommit` it is merged. */
    pull: (fields = {}) =>
      add({
        ...{ kind: 'pr', base: hashOf('base'), head: hashOf(`head ${lastNumber}`), commits: [], paths: [], closes: [] },
        ...(fields.mergeCommit && { state: 'merged' }),
        ...fields,
      }),
    /** With `path`, `line` and `hunk` it is on a line, with `replyTo` a reply, and with `verdict` a review. */
    comment(item, body, { seconds, quietly, ...fields } = {}) {
      const at = tick(seconds);
      const comment = { id: ++lastId, author: 'reviewer', body, createdAt: at, updatedAt: at, ...fields };
      item.comments.push(comment);
      if (!quietly) item.updatedAt = at;
      return comment;
    },
    /** Changes an item or a comment, and that one's time alone. */
    edit: (target, fields = {}) => Object.assign(target, fields, { updatedAt: tick() }),
    remove: (item) => world.items.splice(world.items.indexOf(item), 1),
    find: (number, kind) =>
      world.items.find((item) => item.number === Number(number) && (kind ?? item.kind) === item.kind),
  };
  return world;
}

export const newestFirst = (rows) => rows.toSorted((a, b) => b.updatedAt.localeCompare(a.updatedAt));
