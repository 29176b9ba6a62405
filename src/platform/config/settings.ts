// The user's settings and the repository's. Only the user's may widen access or name a server.
import { join } from 'node:path';
import { z } from 'zod';
import { ownFolders } from './folders.ts';
import { readJsonFile } from './json-file.ts';
import * as brief from './sections/brief.ts';
import * as change from './sections/change.ts';
import * as edit from './sections/edit.ts';
import { embeddingSettings } from './sections/embeddings.ts';
import * as files from './sections/files.ts';
import * as forge from './sections/forge.ts';
import * as history from './sections/history.ts';
import * as work from './sections/work.ts';

export const userSettings = z.strictObject({
  embeddings: embeddingSettings.prefault({}),
  repositories: z
    .record(z.string().min(1), z.string().min(1))
    .default({})
    .describe('Other roots, by the name that `repository` takes'),
  offline: z.boolean().default(false).describe('Make no network call'),
  cacheMegabytes: z.number().positive().default(4000).describe('Cap on the indexes in the cache'),
  ...forge.user,
  ...history.user,
  ...brief.user,
  ...change.user,
  ...edit.user,
  ...work.user,
});

/** Other keys are kept only to be reported as ignored. */
export const projectSettings = z.looseObject({
  $schema: z.string().optional(),
  /** Patterns as in `.mcpignore`. */
  ignore: z.array(z.string()).default([]),
  ...files.project,
  ...forge.project,
  ...history.project,
  ...brief.project,
  ...change.project,
  ...edit.project,
  ...work.project,
});

export type UserSettings = z.output<typeof userSettings>;
export type ProjectSettings = z.output<typeof projectSettings>;

export const PROJECT_SETTINGS_FILE = 'codelore.json';

export function userSettingsFile(): string {
  return join(ownFolders().config, 'config.json');
}

export function readUserSettings(): UserSettings {
  return readJsonFile(userSettingsFile(), userSettings);
}

export const isOfflineByEnvironment = (): boolean => /^(?:1|true|yes)$/i.test(process.env.CODELORE_OFFLINE ?? '');
