// `export` and `publish`: the memories and discussions as an archive, in a file or in a team's folder.
import { resolve } from 'node:path';
import { z } from 'zod';
import { byteSize, count } from '../../core/phrases.ts';
import type { Exported } from '../../features/share/export.ts';
import { defineOperation } from '../operation.ts';

const place = z.string().min(1).max(4096);
const choices = {
  personal: z.boolean().optional().describe('Also your personal memories'),
  authors: z.boolean().optional().describe("Also the account names of the discussions' authors"),
  force: z.boolean().optional().describe('Replace what is there, even if something in it is lost'),
};

function render({ file, bytes, memories, discussions }: Exported): string {
  return `Wrote ${file} (${byteSize(bytes)}): ${count(memories, 'memory', 'memories')}, ${count(discussions, 'discussion')}.`;
}

export const exportArchive = defineOperation({
  summary: 'Write the team memories and synced discussions to one portable file.',
  input: z.strictObject({ to: place.describe('The file: JSON, gzipped if its name ends in .gz'), ...choices }),
  positional: ['to'],
  examples: ['export ../shop.json.gz', 'export backup.json --personal --authors'],
  effect: 'changes',
  run: async (project, { to, ...request }, call) =>
    (await import('../../features/share/export.ts')).exportArchive(project, resolve(to), request, call),
  render,
});

export const publish = defineOperation({
  summary: 'Put the export in a shared folder, from which teammates can join.',
  input: z.strictObject({ to: place.describe('The folder'), ...choices }),
  examples: ['publish --to /mnt/team/shop'],
  effect: 'changes',
  async run(project, { to, ...request }, call) {
    const file = resolve(to, (await import('../../features/share/archive.ts')).PUBLISHED_NAME);
    return (await import('../../features/share/export.ts')).exportArchive(
      project,
      file,
      { ...request, published: true },
      call,
    );
  },
  render,
});
