// The instruction files and skills that clients load into every conversation, the project's and the user's.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { decodeText } from '../../core/text.ts';
import { hiddenPaths } from '../../platform/workspace/access.ts';
import { relativeInside } from '../../platform/workspace/paths.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';
import type { Survey } from './survey.ts';

export interface PreloadedText {
  /** From the root, or from `~`. */
  path: string;
  text: string;
}

/** `*` is any name in that folder. Git ignores some of these, so they are looked for on disk. */
export const INSTRUCTION_FILES = {
  project:
    'AGENTS.md CLAUDE.md CLAUDE.local.md GEMINI.md .claude/CLAUDE.md .claude/rules/* .cursorrules .cursor/rules/* .windsurfrules .windsurf/rules/* .clinerules .clinerules/* .github/copilot-instructions.md',
  user: '.claude/CLAUDE.md .claude/rules/* .codex/AGENTS.md .gemini/GEMINI.md .config/opencode/AGENTS.md',
};
const SKILLS = ['.claude', '.agents', '.codex', '.gemini', '.cursor']
  .map((name) => `${name}/skills/*/SKILL.md`)
  .join(' ');
export const SKILL_FILES = { project: SKILLS, user: SKILLS };

const MAX_BYTES = 5_000_000;

function expand(base: string, pattern: string): string[] {
  const [folder = '', rest] = pattern.split('*');
  if (rest === undefined) return [pattern];
  const isFolder = existsSync(join(base, folder)) && statSync(join(base, folder)).isDirectory();
  return isFolder ? readdirSync(join(base, folder)).map((name) => folder + name + rest) : [];
}

/** A file with two names counts once. For an agent, files in the user's home are left out, even their names. */
export function preloadedTexts(
  { project, call }: Survey,
  patterns: Record<'project' | 'user', string>,
): PreloadedText[] {
  const hidden = hiddenPaths(project);
  const found = new Map<string, PreloadedText>();
  const collect = (base: string, list: string, shownAs: string): void => {
    for (const path of list.split(' ').flatMap((pattern) => expand(base, pattern))) {
      if (!existsSync(join(base, path))) continue;
      const real = realpathSync.native(join(base, path));
      const inside = relativeInside(project.root, real);
      if (found.has(real) || (!shownAs && (inside === undefined || hidden(path) || hidden(inside)))) continue;
      const stats = statSync(real);
      const bytes = stats.isFile() && stats.size <= MAX_BYTES ? readRegularFile(real) : undefined;
      if (bytes) found.set(real, { path: shownAs + path, text: decodeText(bytes) });
    }
  };
  collect(project.root, patterns.project, '');
  if (['cli', 'library', 'dashboard'].includes(call.via)) collect(homedir(), patterns.user, '~/');
  return [...found.values()];
}
