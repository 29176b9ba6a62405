// Carries out `credentials`.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { askKey } from '../../platform/secrets/ask-key.ts';
import {
  credentialsFile,
  deleteCredential,
  type StoredCredential,
  storeCredential,
  storedCredentials,
} from '../../platform/secrets/credential-store.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { refuseIfReadOnly } from '../../project/policy/authorise.ts';
import type { Project } from '../../project/project.ts';
import type { Result } from '../operation.ts';

export interface CredentialsResult extends Result {
  credentials: (StoredCredential & { overridden: boolean })[];
  file: string;
  /** The name that was set or deleted. */
  changed?: string;
}

/** The error leaves out the rejected value, which may be the key itself. */
function checkedName(given = ''): string {
  if (given.length <= 100 && maskSecrets(given) === given) {
    if (/^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/.test(given)) return given;
    if (/^(?:localhost|(?:[a-z\d-]+\.)+(?:[a-z]{2,15}|\d{1,3}))(?::\d+)?$/i.test(given)) return given.toLowerCase();
  }
  const example = 'Give a name such as OPENAI_API_KEY or github.com.';
  throw new LoreError('invalid-input', `${example} The key itself is asked for, or read from standard input.`);
}

export async function manageCredentials(
  project: Project,
  { action, name }: { action: 'status' | 'set' | 'delete'; name?: string },
  call: Call,
): Promise<CredentialsResult> {
  const changed = action === 'status' ? undefined : checkedName(name);
  if (changed) refuseIfReadOnly(project, call, 'Changing a credential');
  if (changed && action === 'set') {
    if (call.via !== 'cli')
      throw new LoreError('refused', `Run \`codelore credentials set ${changed}\` in a terminal.`);
    await storeCredential(changed, await askKey(changed, call.signal), project.settings.keychain);
  } else if (changed && !(await deleteCredential(changed))) {
    throw new LoreError('not-found', `${changed} is not stored. \`codelore credentials status\` lists what is.`);
  }
  const credentials = storedCredentials().map((stored) => ({ ...stored, overridden: !!process.env[stored.name] }));
  return { credentials, file: credentialsFile(), changed, gaps: [] };
}
