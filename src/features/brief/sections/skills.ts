// The agent skills that the repository holds.
import { quoted } from '../../../core/listing.ts';
import { identityIn } from '../../../ecosystems/manifest.ts';
import { unreadGap } from '../../../ecosystems/manifests.ts';
import { parseYaml } from '../../../ecosystems/parse.ts';
import { oneLine } from '../../../platform/secrets/one-line.ts';
import { fileName, folderOf } from '../../../platform/workspace/paths.ts';
import { defineSection } from '../section.ts';

const SKILL = /^(?:\.[\w-]+\/)?skills\/[^/]+\/SKILL\.md$/;

export const skills = defineSection({
  async gather({ texts, gaps }) {
    const found: { name: string; path: string; description: string }[] = [];
    for (const { path, text } of await texts(SKILL)) {
      const fields = await parseYaml(/^---\n(.*?)\n---/s.exec(text.trimStart())?.[1] ?? '').catch((error: unknown) => {
        gaps.push(unreadGap(path, error));
      });
      const { name = fileName(folderOf(path)), description = '' } = identityIn(fields);
      found.push({ name: oneLine(name, 80), path, description: oneLine(description, 300) });
    }
    return found;
  },
  lines: (found) =>
    found.map(({ name, path, description }) => `Skill ${name} (${oneLine(path, 200)}) ${quoted(description)}`),
});
