// What the project is.
import { basename } from 'node:path';
import { quoted } from '../../../core/listing.ts';
import { clip } from '../../../core/text.ts';
import { oneLine } from '../../../platform/secrets/one-line.ts';
import { readProjectSettings } from '../../../platform/workspace/access.ts';
import { defineSection } from '../section.ts';

const README = /^readme(?:\.(?:md|rst|txt|markdown|adoc))?$/i;

/** Its paragraphs of prose, without headings, badges, code and markup. */
function proseIn(readme: string): string[] {
  return readme
    .slice(0, 20_000)
    .replace(/^```.*?^```/gms, '')
    .replace(/^#.*|^.*\n[=~-]{3,}$/gm, '')
    .split(/\n[ \t]*\n/)
    .filter((paragraph) => !/^\s*(?:[<|*+-][ \w!|-]|\.\. |\[?!\[|> \[!)/.test(paragraph))
    .map((paragraph) =>
      paragraph
        .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, '$1')
        .replace(/^> ?|\*\*|__/gm, '')
        .trim(),
    )
    .filter((paragraph) => paragraph.length > 20);
}

/** A README may open with news, so a sentence that says what the project is is preferred. */
function describe(readme: string, name: string): string | undefined {
  const paragraphs = proseIn(readme).slice(0, 8);
  const short =
    name
      .toLowerCase()
      .split('/')
      .findLast((part) => !/^v\d+$/.test(part)) ?? '';
  const defines = (text: string): boolean =>
    text.toLowerCase().slice(0, 40).includes(short) && /^.{0,150} is (?:an?|the) /s.test(text);
  return paragraphs.find(defines) ?? paragraphs[0];
}

export const project = defineSection({
  async gather(survey) {
    const { root, repository } = survey.project;
    const own = (await survey.manifests()).filter(({ path }) => !path.includes('/'));
    const main = own.find((manifest) => manifest.name && manifest.description) ?? own.find((manifest) => manifest.name);
    const [readme] = await survey.texts(README);
    // A worktree's folder is named after its task, so the repository's own is the better name.
    const folder = repository && !repository.prefix ? repository.commonFolder.replace(/[\\/]?\.git$/, '') : root;
    const name = oneLine(main?.name ?? basename(folder), 100);
    const [description, source] =
      [
        [readProjectSettings(root).brief.description, 'codelore.json'],
        [main?.description, main?.path],
        [readme && describe(readme.text, name), readme?.path],
      ].find(([text]) => text) ?? [];
    const version = main?.version && oneLine(main.version, 40);
    return { name, version, description: description && oneLine(description, 600), source };
  },
  lines({ name, version, description, source }, full) {
    const shown = full
      ? description
      : description && clip(description.split(/(?<=\w\w\.)(?<!\b(?:etc|vs|incl)\.) (?=\p{L})/u, 1)[0] ?? '', 170);
    return [[name, version, shown && `(${source}) ${quoted(shown)}`].filter(Boolean).join(' ')];
  },
});
