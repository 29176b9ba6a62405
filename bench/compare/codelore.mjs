// The built codelore, as a program and as an engine to score.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from '../checkout.mjs';

const dist = (name) => new URL(`../../dist/js/${name}.js`, import.meta.url);

/** By default with an empty cache of its own. Without `model`, a folder, it downloads the model if it needs one. */
export function codelore({ vectors = false, model, home = scratchFolder('home') } = {}) {
  const embeddings = vectors ? { folder: model && resolve(model) } : { provider: 'none' };
  mkdirSync(join(home, 'config'), { recursive: true });
  writeFileSync(join(home, 'config/config.json'), JSON.stringify({ embeddings }));
  const bare = { PATH: process.env.PATH, HOME: home };
  const program = (root, ...args) => ({
    command: process.execPath,
    args: [fileURLToPath(dist('codelore')), '-C', root, ...args],
    // As bare an environment as the peer's, except where a download may need the user's proxy or certificates.
    env: { ...(vectors && !model && args[0] === 'index' ? process.env : bare), CODELORE_HOME: home },
  });

  async function open(root, { ranks = true } = {}) {
    process.env.CODELORE_HOME = home;
    const lore = await (await import(dist('index'))).open(root);
    await lore.index({ vectors: vectors && ranks });
    const unready = vectors ? ['indexing', 'embedding', 'no-model'] : ['indexing'];
    return {
      lore,
      close: lore.close,
      async search(query, limit) {
        const { hits, gaps } = await lore.search({ query, limit });
        const gap = gaps.find(({ code }) => unready.includes(code));
        if (gap) throw new Error(`Not scored: ${gap.message}`);
        return hits;
      },
      async callers({ path, line }) {
        const { edges } = await lore.trace({ target: `${path}:${line}`, direction: 'callers', limit: 1000 });
        return edges.filter(({ certainty }) => certainty !== 'possible').map(({ site }) => site);
      },
    };
  }
  return { name: 'codelore', home, program, open };
}
