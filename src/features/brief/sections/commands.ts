// How to build, test and lint: as the settings say, else as the project's documents do, else as its manifests imply.
import { decodeText } from '../../../core/text.ts';
import { depthOf } from '../../../ecosystems/project-files.ts';
import { oneLine } from '../../../platform/secrets/one-line.ts';
import { readProjectSettings } from '../../../platform/workspace/access.ts';
import { fileName, folderOf } from '../../../platform/workspace/paths.ts';
import { type Offers, PURPOSES, type Purpose, RUNNERS } from '../runners.ts';
import { defineSection } from '../section.ts';
import type { Survey } from '../survey.ts';

export interface Command {
  command: string;
  /** The file that states or implies it. */
  source: string;
}

type Commands = Partial<Record<Purpose, Command>>;
type Offered = { source: string; offers: Offers };

/** The most authoritative first. */
const DOCUMENTS = [
  /^(?:AGENTS|CLAUDE)\.md$/i,
  /^(?:docs?\/|\.github\/)?(?:contributing|development|developing|hacking)(?:\.\w+)?$/i,
  /^readme(?:\.(?:md|rst|txt|markdown|adoc))?$/i,
];
const ANY_RUNNER = new RegExp(RUNNERS.map(([file]) => file.source).join('|'));
const MOST_FOLDERS = 40;

/** Code spans and whole lines, less a prompt or a closing comment. Only those that spell a known command are used. */
function phrasesIn(text: string): string[] {
  return text
    .split('\n')
    .filter((line) => line.length < 2000)
    .flatMap((line) => [...line.split('`').filter((_, index) => index > 0), line])
    .map(
      (phrase) =>
        phrase
          .split(' #', 1)[0]
          ?.trim()
          .replace(/^[$>] /, '') ?? '',
    )
    .filter((phrase) => phrase.length > 2 && phrase.length < 100 && !/watch|--help|--no-run|--doc\b/.test(phrase));
}

async function offersIn(survey: Survey, folder: string, names: readonly string[]): Promise<Offered[]> {
  const [paths, manifests, tree] = await Promise.all([survey.paths(), survey.manifests(), survey.tree()]);
  const inFolder = (name: string): string => (folder ? `${folder}/${name}` : name);
  const has = (name: string): boolean => paths.has(inFolder(name));
  const offered: Offered[] = [];
  for (const [file, offersOf] of RUNNERS) {
    for (const source of names.filter((name) => file.test(name)).map(inFolder)) {
      const [bytes] = await tree.read([{ path: source, size: 0, stamp: '' }]);
      const manifest = manifests.find(({ path }) => path === source);
      const text = bytes ? decodeText(bytes) : '';
      offered.push({
        source,
        offers: offersOf({ has, inherits: (name) => has(name) || paths.has(name), manifest, text }),
      });
    }
  }
  return offered;
}

function choose(offered: readonly Offered[], documents: readonly { path: string; phrases: string[] }[]): Commands {
  const commands: Commands = {};
  for (const purpose of PURPOSES) {
    const candidates = offered.flatMap(({ source, offers }) =>
      offers[purpose] ? [{ source, ...offers[purpose] }] : [],
    );
    const isKnown = (phrase: string): boolean =>
      candidates.some(({ command, spelling }) => phrase === command || spelling?.test(phrase));
    const documented = documents.flatMap(({ path, phrases }) =>
      phrases.filter(isKnown).map((command) => ({ command, source: path })),
    );
    const best = documented[0] ?? candidates[0];
    if (best) commands[purpose] = { command: best.command, source: best.source };
  }
  return commands;
}

export const commands = defineSection<Commands & { packages?: Record<string, Commands> }>({
  async gather(survey, full) {
    const byFolder = new Map<string, string[]>([['', []]]);
    for (const path of await survey.paths()) {
      const name = fileName(path);
      if (!ANY_RUNNER.test(name) || depthOf(path) > 2 || survey.classifier.isAuxiliary(path)) continue;
      byFolder.set(folderOf(path), [...(byFolder.get(folderOf(path)) ?? []), name]);
    }
    const texts = (await Promise.all(DOCUMENTS.map(survey.texts))).flat();
    const documents = texts.map(({ path, text }) => ({ path, phrases: phrasesIn(text) }));
    const own = choose(await offersIn(survey, '', byFolder.get('') ?? []), documents);
    for (const [purpose, command] of Object.entries(readProjectSettings(survey.project.root).brief.commands)) {
      own[purpose as Purpose] = { command: oneLine(command, 300), source: 'codelore.json' };
    }
    if (own.test && !full) return own;
    const packages: Record<string, Commands> = {};
    for (const [folder, names] of [...byFolder].slice(1, MOST_FOLDERS + 1)) {
      const found = choose(await offersIn(survey, folder, names), []);
      if (Object.keys(found).length > 0) packages[`${folder}/`] = found;
    }
    return { ...own, ...(Object.keys(packages).length > 0 && { packages }) };
  },
  lines({ packages = {}, ...own }, full) {
    const listed = (found: Commands, purposes: readonly Purpose[], sourced = false): string[] =>
      purposes.flatMap((purpose) => {
        const { command, source } = found[purpose] ?? {};
        return command ? [`${purpose} \`${command}\`${sourced ? ` (${source})` : ''}`] : [];
      });
    const line = (label: string, parts: string[]): string[] =>
      parts.length > 0 ? [`${label}: ${parts.join(' · ')}`] : [];
    return [
      ...line('Commands', listed(own, PURPOSES, full)),
      ...Object.entries(packages).flatMap(([folder, found]) =>
        line(`In ${oneLine(folder, 120)}`, listed(found, PURPOSES.slice(0, 3))),
      ),
    ];
  },
});
