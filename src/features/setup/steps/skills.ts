// The work loop's commands as Claude Code skills in the project. They hold no path of this machine, so a team can commit them.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { checkReadable } from '../../../platform/workspace/access.ts';
import { COMMANDS, commandText } from '../../work/commands.ts';
import type { Draft } from '../draft.ts';
import type { Step } from '../step.ts';

const hashOf = (text: string): string => createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('hex');

/** A skill that existed before, or that someone has edited since, belongs to the user. */
const isOurs = ({ text, traces }: Draft): boolean => traces.skill === hashOf(text);

export const skills: Step = (client, project, { mode, skills: isWanted }) =>
  COMMANDS.flatMap((name) => {
    const path = `.claude/skills/${name}/SKILL.md`;
    if (client.name !== 'claude-code' || !(mode === 'add' ? isWanted : existsSync(join(project.root, path)))) return [];
    return {
      file: checkReadable(project, path).absolute,
      what: `skill /${name}`,
      add(draft) {
        const text = commandText(name).replace('---\n', `---\nname: ${name}\n`);
        if (!draft.bytes || (isOurs(draft) && hashOf(text) !== hashOf(draft.text))) {
          draft.text = text;
          draft.traces.skill = hashOf(text);
        }
        return /^description: (.*)/m.exec(text)?.[1] ?? '';
      },
      remove(draft) {
        if (isOurs(draft)) draft.text = '';
      },
    };
  });
