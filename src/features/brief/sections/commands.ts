// How to build, test and lint the project and its packages.
import { PURPOSES, type Purpose } from '../../../ecosystems/build-file.ts';
import { type Command, type Commands, ProjectCommands } from '../../../ecosystems/project-commands.ts';
import { oneLine } from '../../../platform/secrets/one-line.ts';
import { defineSection } from '../section.ts';

export interface CommandFacts extends Commands {
  /** Further test commands in the root, for its other ecosystems. */
  otherTests?: Command[];
  packages?: Record<string, Commands>;
}

export const commands = defineSection<CommandFacts>({
  async gather(survey, full) {
    const project = new ProjectCommands(survey.project, await survey.files());
    const [own, tests] = [await project.inFolder(''), await project.allTests()];
    const otherTests = tests
      .filter(({ folder, command }) => !folder && command !== own.test?.command)
      .map(({ command, source }) => ({ command, source }));
    // The root's test command covers its packages, but not a part in another ecosystem.
    const isShown = (folder: string): boolean => full || !own.test || tests.some((test) => test.folder === folder);
    const packages: Record<string, Commands> = {};
    for (const folder of project.packageFolders().filter(isShown)) {
      const found = await project.inFolder(folder);
      if (Object.keys(found).length > 0) packages[`${folder}/`] = found;
    }
    return {
      ...own,
      ...(otherTests.length > 0 && { otherTests }),
      ...(Object.keys(packages).length > 0 && { packages }),
    };
  },
  lines({ packages = {}, otherTests = [], ...own }, full) {
    const listed = (found: Commands, purposes: readonly Purpose[], isRoot: boolean): string[] =>
      purposes.flatMap((purpose) => {
        const all = [found[purpose] ?? [], isRoot && purpose === 'test' ? otherTests : []].flat();
        const shown = all.map(({ command, source }) => `\`${command}\`${isRoot && full ? ` (${source})` : ''}`);
        return shown.length > 0 ? [`${purpose} ${shown.join(' and ')}`] : [];
      });
    const line = (label: string, parts: string[]): string[] =>
      parts.length > 0 ? [`${label}: ${parts.join(' · ')}`] : [];
    return [
      ...line('Commands', listed(own, PURPOSES, true)),
      ...Object.entries(packages).flatMap(([folder, found]) =>
        line(`In ${oneLine(folder, 120)}`, listed(found, PURPOSES.slice(0, 3), false)),
      ),
    ];
  },
});
