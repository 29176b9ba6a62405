// Reads the team's own instructions for agents: CONTEXT.md, or the file that `contextFile` names.
import { existsSync, lstatSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LoreError } from '../../core/errors.ts';
import { decodeText } from '../../core/text.ts';
import type { Repository } from '../../platform/git/repository.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { checkReadable, readProjectSettings } from '../../platform/workspace/access.ts';
import { relativeInside } from '../../platform/workspace/paths.ts';
import { readRegularFile } from '../../platform/workspace/working-tree.ts';

export const CONTEXT_FILE = 'CONTEXT.md';
const MAX_BYTES = 1_000_000;
/** Far more than is shown, so that no secret is cut in two before it is masked. */
const MASKED_CHARACTERS = 20_000;

/**
 * The hiding rules at the repository's top apply to a root below it. Asking git for the top would delay the handshake.
 */
function enclosing(root: string): Repository | undefined {
  for (let top = root; top !== dirname(top); top = dirname(top)) {
    const commonFolder = join(top, '.git');
    if (existsSync(commonFolder))
      return { top, commonFolder, prefix: top === root ? '' : `${relativeInside(top, root)}/` };
  }
  return undefined;
}

/** Returns the text masked and without HTML comments, or undefined if nothing is left. */
export function readContext(root: string): { path: string; text: string } | undefined {
  const { contextFile } = readProjectSettings(root);
  if (!contextFile && !lstatSync(join(root, CONTEXT_FILE), { throwIfNoEntry: false })) return undefined;
  const { path, absolute, exists } = checkReadable({ root, repository: enclosing(root) }, contextFile ?? CONTEXT_FILE);
  const bytes = exists && statSync(absolute).size <= MAX_BYTES ? readRegularFile(absolute) : undefined;
  if (!bytes) throw new LoreError('bad-config', `${path} is not a file of at most 1 MB. Correct it, or contextFile.`);
  const said = decodeText(bytes).replace(/<!--.*?(?:-->|$)/gs, '');
  const text = maskSecrets(said.trim().slice(0, MASKED_CHARACTERS));
  return text ? { path, text } : undefined;
}
