// Carries out `init`: creates the project's optional files, and replaces none.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { PROJECT_SETTINGS_FILE } from '../../platform/config/settings.ts';
import { writeFileDurably } from '../../platform/files/write.ts';
import { readProjectSettings } from '../../platform/workspace/access.ts';
import { audited } from '../../project/policy/audited.ts';
import type { Project } from '../../project/project.ts';
import { CONTEXT_FILE } from '../brief/context.ts';

export interface Initialised {
  created: string[];
  kept: string[];
  gaps: Gap[];
}

/** Until they are edited, these files change no answer. */
const TEMPLATES = {
  [PROJECT_SETTINGS_FILE]: JSON.stringify({ ignore: [], brief: { commands: {} } }, null, 2),
  '.mcpignore': [
    '# Paths that codelore never indexes or shows, written as in .gitignore.',
    '# What git ignores is not indexed, and files such as .env and id_rsa are always withheld.',
    '# fixtures/customers/',
  ].join('\n'),
  [CONTEXT_FILE]: [
    '<!--',
    'What every agent should know here that the code does not tell: the purpose, the rules, the traps.',
    'About the first 1,500 characters reach the agent as it connects. Comments such as this one do not.',
    '-->',
  ].join('\n'),
};

export async function initialise(project: Project, { dryRun }: { dryRun?: boolean }, call: Call): Promise<Initialised> {
  const { root } = project;
  const { contextFile = CONTEXT_FILE } = readProjectSettings(root);
  const wanted = Object.entries(TEMPLATES).filter(([path]) => path !== CONTEXT_FILE || contextFile === path);
  const exists = (path: string): boolean => !!lstatSync(join(root, path), { throwIfNoEntry: false });
  const missing = wanted.filter(([path]) => !exists(path));
  const created = missing.map(([path]) => path);
  if (!dryRun && missing.length > 0) {
    const proposal = {
      title: `Create ${created.join(', ')}`,
      detail: missing.flat().join('\n'),
      destructive: false,
      paths: created,
    };
    await audited(project, call, proposal, async () => {
      for (const [path, text] of missing) {
        if (exists(path)) throw new LoreError('conflict', `${path} was created in the meantime. Try again.`);
        writeFileDurably(join(root, path), `${text}\n`);
      }
    });
  }
  return { created, kept: wanted.map(([path]) => path).filter((path) => !created.includes(path)), gaps: [] };
}
