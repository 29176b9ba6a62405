// Reads from a hook event which files the client's own tool changed, and what is known of their earlier text.
import { resolve } from 'node:path';
import { z } from 'zod';
import type { OutsideEdit } from '../../features/edit/outside-edit.ts';

const optionalText = z.string().optional().catch(undefined);
const toolEvent = z.object({
  cwd: z.string().catch(''),
  tool_input: z.object({
    file_path: optionalText,
    old_string: optionalText,
    new_string: optionalText,
    /** Codex's patch. */
    command: optionalText,
  }),
  tool_response: z.object({ originalFile: optionalText, error: z.unknown().optional() }).catch({}),
});

function replacementsIn(section: string): OutsideEdit['replacements'] {
  const hunks = section.split(/^@@.*$/m).map((hunk) => hunk.split('\n').filter((line) => /^[-+ ]/.test(line)));
  const side = (lines: string[], without: string): string =>
    lines.flatMap((line) => (line[0] === without ? [] : `${line.slice(1)}\n`)).join('');
  return hunks.filter(({ length }) => length > 0).map((lines) => ({ old: side(lines, '+'), text: side(lines, '-') }));
}

function editsInPatch(patch: string, cwd: string): OutsideEdit[] {
  return patch.split(/^(?=\*\*\* \w+ File: )/m).flatMap((section): OutsideEdit[] => {
    const [, action, path] = /^\*\*\* (\w+) File: (.+)/.exec(section) ?? [];
    if (!path) return [];
    const file = resolve(cwd, path.trim());
    const movedTo = /^\*\*\* Move to: (.+)/m.exec(section)?.[1];
    if (movedTo)
      return [{ file: resolve(cwd, movedTo.trim()), movedFrom: file, replacements: replacementsIn(section) }];
    return [{ file, ...(action === 'Update' && { replacements: replacementsIn(section) }) }];
  });
}

export function editsIn(event: unknown): OutsideEdit[] {
  const { data } = toolEvent.safeParse(event);
  if (!data || data.tool_response.error) return [];
  const { file_path: path, old_string: old, new_string: text, command } = data.tool_input;
  if (!path) return editsInPatch(command ?? '', data.cwd);
  const replacements = old !== undefined && text !== undefined ? [{ old, text }] : undefined;
  return [{ file: resolve(data.cwd, path), original: data.tool_response.originalFile, replacements }];
}
