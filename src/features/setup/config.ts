// Carries out `config`. A change is checked against the schema before it is written, and keeps the file's comments.

import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import type { Gap } from '../../core/gaps.ts';
import { didYouMean, nearest } from '../../core/nearest.ts';
import { parseJson } from '../../core/parse-json.ts';
import { problemsOf } from '../../core/problems.ts';
import { ownFolders } from '../../platform/config/folders.ts';
import {
  isOfflineByEnvironment,
  PROJECT_SETTINGS_FILE,
  projectSettings,
  userSettings,
  userSettingsFile,
} from '../../platform/config/settings.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { confine } from '../../platform/workspace/paths.ts';
import { resolveRoot } from '../../platform/workspace/root.ts';
import { audited } from '../../project/policy/audited.ts';
import type { Project } from '../../project/project.ts';
import { type Draft, openDraft, realFile, saveDraft } from './draft.ts';
import { getJson, removeJson, setJson } from './json-edit.ts';
import { settingKeys } from './setting-keys.ts';

export interface ConfigRequest {
  action: 'list' | 'get' | 'set' | 'unset';
  key?: string;
  value?: string;
  project?: boolean;
}

export interface Configuration {
  file: string;
  /** All of them, or those at and below `key`. `setBy` names the environment variable that overrules the file. */
  settings: { key: string; value: unknown; isDefault: boolean; setBy?: string }[];
  gaps: Gap[];
}

type Schema = typeof userSettings | typeof projectSettings;

const under = (schema: Schema, key: string): string[] =>
  settingKeys(schema).filter((known) => !key || `${known}.`.startsWith(`${key}.`));
const valueAt = (settings: unknown, key: string): unknown =>
  key.split('.').reduce((outer, name) => (outer as Record<string, unknown> | undefined)?.[name], settings);

function refuseKey(key: string, schema: Schema): never {
  const isUsers = schema === userSettings;
  const elsewhere = isUsers
    ? ' It is a setting of the project: add --project.'
    : ' Only the user can set it: leave out --project.';
  const hint =
    under(isUsers ? projectSettings : userSettings, key).length > 0
      ? elsewhere
      : didYouMean(nearest(key, settingKeys(schema), 1)) || ' `codelore config` lists them.';
  throw new LoreError('invalid-input', `There is no setting "${key}" here.${hint}`);
}

/** A value is JSON if the setting takes it as that, and otherwise text. */
function changed(before: Draft, schema: Schema, key: string, value: string | undefined): Draft {
  const readings = value === undefined ? [undefined] : [parseJson(value) ?? value, value, [value]];
  const tries = readings.map((reading) => {
    const draft = { ...before, traces: {} };
    const path = key.split('.');
    if (reading === undefined) removeJson(draft, path);
    else setJson(draft, path, reading);
    return { draft, error: schema.safeParse(getJson(draft) ?? {}).error };
  });
  // Text that starts like JSON but does not parse is an error, not an item of a list.
  const good = tries.slice(0, /^\s*[[{]/.test(value ?? '') ? 2 : 3).find(({ error }) => !error);
  if (good) return good.draft;
  const problem = tries[0]?.error && problemsOf(tries[0].error, schema);
  const [group] = key.split('.');
  const together = group === key ? '' : ` Keys that need each other are set at once: config set ${group} '{...}'.`;
  throw new LoreError('invalid-input', `Nothing was changed. ${problem}${together}`);
}

export async function configure(project: Project, request: ConfigRequest, call: Call): Promise<Configuration> {
  const { action, key = '', value } = request;
  if ((action !== 'list' && !key) || (action === 'set') !== (value !== undefined))
    throw new LoreError('invalid-input', 'Use config get KEY, config set KEY VALUE or config unset KEY.');
  // Without -C the command has no project of its own.
  const root = (): string => (project.root === realFile(ownFolders().config) ? resolveRoot() : project.root);
  const schema = request.project ? projectSettings : userSettings;
  const file = request.project ? confine(root(), PROJECT_SETTINGS_FILE).absolute : userSettingsFile();
  const keys = under(schema, key);
  if (keys.length === 0) refuseKey(key, schema);
  if (value && maskSecrets(value) !== value)
    throw new LoreError('refused', 'That holds a secret, and settings hold none. Use `codelore credentials set`.');

  const before = openDraft(file);
  const draft = action === 'set' || action === 'unset' ? changed(before, schema, key, value) : before;
  if (draft.text !== before.text) {
    const proposal = { title: `Change ${key} in ${file}`, detail: value ?? 'Unset', destructive: true, paths: [file] };
    await audited(project, call, proposal, async () => saveDraft(draft));
  }
  const written = getJson(draft) ?? {};
  const masked = JSON.stringify(schema.parse(written), (_, inner: unknown) =>
    typeof inner === 'string' ? maskSecrets(inner) : inner,
  );
  const settings = keys.map((known) => ({
    key: known,
    value: valueAt(parseJson(masked), known) ?? null,
    isDefault: valueAt(written, known) === undefined,
    ...(known === 'offline' &&
      isOfflineByEnvironment() && { value: true, isDefault: false, setBy: 'CODELORE_OFFLINE' }),
  }));
  return { file, settings, gaps: [] };
}
