// Reads the rules by which one folder hides files: its .mcpignore and the `ignore` list of its codelore.json. A rule
// that would silently hide nothing is either read as it was evidently meant, or rejected.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LoreError } from '../../core/errors.ts';
import { nearest } from '../../core/nearest.ts';
import { clip, decodeText } from '../../core/text.ts';
import { readJsonFile } from '../config/json-file.ts';
import { PROJECT_SETTINGS_FILE, type ProjectSettings, projectSettings, userSettings } from '../config/settings.ts';
import { confine, relativeInside } from './paths.ts';

const IGNORE_FILE = '.mcpignore';

/** Whether an unknown key seems meant to hide files. Other unknown keys expose nothing, so they are only reported. */
function isMisspeltRule([key, value]: [string, unknown]): boolean {
  if (Object.hasOwn(projectSettings.shape, key) || Object.hasOwn(userSettings.shape, key) || /^[$/_]/.test(key))
    return false;
  const namesHiding = /ignor|exclu|hid(?:e|den)|private|withh|block|deny|skip/i;
  const keys = [key, ...(typeof value === 'object' && value ? Object.keys(value) : [])];
  return keys.some((name) => namesHiding.test(name)) || nearest(key, ['ignore'], 1).length > 0;
}

/** Reads the settings in a folder of the project. If the file is a link, its target must be inside `top`. */
export function readProjectSettings(folder: string, top = folder): ProjectSettings {
  const file = confine(top, join(folder, PROJECT_SETTINGS_FILE)).absolute;
  const settings = readJsonFile(file, projectSettings);
  const [key] = Object.entries(settings).find(isMisspeltRule) ?? [];
  if (key === undefined) return settings;
  const problem = `"${clip(key, 60)}" is not a setting, so it hides nothing. List the patterns under "ignore"`;
  throw new LoreError('bad-config', `${file} cannot be used: ${problem}, or remove the key.`);
}

function problemOf(pattern: string): string | undefined {
  if (pattern.includes('\0')) return 'the file is not UTF-8';
  if (/^!?(?:\.\.|~)\//.test(pattern)) return 'a pattern cannot leave the folder of its file';
  if (/(?<!\\)\{[^}]*,[^}]*\}/.test(pattern)) return 'braces are not expanded. Write one pattern for each name';
  return undefined;
}

/** The line as git reads it, and as it was meant if it has a comment, quotes, a Windows path or a leading `./`. */
function patternsForLine(line: string, folder: string, source: string): string[] {
  if (/^\s*(?:#|$)/.test(line)) return [];
  const [, negation = '', written = ''] = /^(!?)(.*)/s.exec(line.trim().replace(/\s+#.*/, '')) ?? [];
  const unquoted = written.replace(/^(["'])(.*)\1,?$/, '$2');
  const problem = problemOf(/^\.\.\\/.test(unquoted) ? '../' : unquoted);
  if (problem)
    throw new LoreError(
      'bad-config',
      `${source}: "${clip(line.replace(/\p{Cc}/gu, ''), 80)}" hides nothing: ${problem}.`,
    );
  // A backslash before a space, `#`, `!` or a bracket escapes it; any other is a Windows separator.
  const path = unquoted.replace(/\\(?![ #![\]])/g, '/').replace(/\/{2,}/g, '/');
  const inside = /^(?:\/|[a-z]:)/i.test(path) ? relativeInside(folder, path) : undefined;
  const meant = inside ? `/${inside}` : path.replace(/^(?:\.\/)+$/, '*').replace(/^(?:\.\/)+/, '/');
  return [...new Set([line, negation + meant])].map((pattern) => pattern.normalize());
}

/** `folder` is absolute, and lies in `top`. */
export function hidingPatternsIn(folder: string, top: string): string[] {
  const [listFile, settingsFile] = [`${folder}/${IGNORE_FILE}`, `${folder}/${PROJECT_SETTINGS_FILE}`];
  const hasList = existsSync(listFile) && statSync(listFile).isFile();
  const lines = hasList ? decodeText(readFileSync(confine(top, listFile).absolute)).split(/[\r\n]/) : [];
  const listed = existsSync(settingsFile) ? readProjectSettings(folder, top).ignore : [];
  return [
    ...lines.flatMap((line, index) => patternsForLine(line, folder, `${listFile}:${index + 1}`)),
    ...listed.flatMap((line) => patternsForLine(line, folder, settingsFile)),
  ];
}
