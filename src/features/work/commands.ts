// The work loop's commands for agents, which ship as Markdown in `prompts/`.
import { readFileSync } from 'node:fs';
import { decodeText } from '../../core/text.ts';
import { assetPath } from '../../platform/config/assets.ts';

export const COMMANDS = ['setup', 'simulate', 'build', 'review-change', 'launch', 'vibeloop'] as const;

/** The text includes its front matter. */
export const commandText = (name: (typeof COMMANDS)[number]): string =>
  decodeText(readFileSync(assetPath(`prompts/${name}.md`)));
