// A small project on its work branch, with a mock forge and a real git remote in a temporary folder.
import { join } from 'node:path';
import { repoOn } from '../../platform/forge/server.ts';
import { startTracker } from '../../platform/forge/tracker.ts';
import { createRepo, repoAt, tempFolder } from '../../support/repo.ts';

export const KEY = `ghp_${'a1B2'.repeat(9)}`;

export function shopRepo() {
  const repo = createRepo({
    'package.json': '{\n  "version": "1.2.3",\n  "description": "A shop"\n}\n',
    Makefile: 'test:\n\tnode check.js\n',
    'cart.js': 'exports.cartTotal = (price) => price;\n',
    'check.js': "require('assert').equal(require('./cart.js').cartTotal(100), 120);\n",
  });
  repo.git('config', 'user.name', 'Test');
  repo.git('config', 'user.email', 'test@example.com');
  repo.git('switch', '--quiet', '--create', 'develop');
  return repo;
}

export const FIX = { 'cart.js': 'exports.cartTotal = (price) => price * 1.2;\n' };

export async function shopOn(kind, settings) {
  const forge = await startTracker(kind);
  const repo = repoOn(forge, { repo: shopRepo(), settings });
  const remote = repoAt(join(tempFolder(), 'shop.git'));
  repo.git('init', '--quiet', '--bare', remote.root);
  repo.git('remote', 'set-url', '--push', 'origin', remote.root);
  repo.git('push', '--quiet', 'origin', 'main');
  forge.world.hasTag = (tag) => remote.git('tag', '--list', tag) === tag;
  return { forge, world: forge.world, repo, remote, lore: await repo.open() };
}

export const refsOf = ({ git }) => git('for-each-ref');
