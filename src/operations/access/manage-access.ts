// Carries out `access`.
import type { Call } from '../../core/call.ts';
import { LoreError } from '../../core/errors.ts';
import { digestOf, newToken } from '../../platform/secrets/tokens.ts';
import {
  changeGrants,
  newGrantId,
  readGrants,
  revokeGrants,
  type StoredGrant,
} from '../../platform/store/grants-file.ts';
import { agentOf, refuseIfReadOnly } from '../../project/policy/authorise.ts';
import { cancelRequests } from '../../project/policy/requests.ts';
import type { Project } from '../../project/project.ts';
import { findServerFolder, serverFolder, serverFolderIn } from '../../project/server-folder.ts';
import { announceSubfolderData } from '../../project/subfolder-roots.ts';
import type { Result } from '../operation.ts';

interface AccessRequest {
  action: 'list' | 'create' | 'revoke';
  name?: string;
  readOnly?: boolean;
  days?: number;
}

interface ShownGrant {
  id: string;
  name: string;
  kind: 'token' | 'oauth';
  readOnly: boolean;
  created: string;
  expires?: string;
}

export interface AccessResult extends Result {
  /** All grants, or those just created or revoked. */
  grants: ShownGrant[];
  /** A new token. It cannot be shown again. */
  token?: string;
}

function shown({ id, name, oauth, readOnly, created, expires }: StoredGrant): ShownGrant {
  const end = expires ? { expires: new Date(expires).toISOString() } : {};
  return { id, name, kind: oauth ? 'oauth' : 'token', readOnly, created: new Date(created).toISOString(), ...end };
}

export async function manageAccess(project: Project, request: AccessRequest, call: Call): Promise<AccessResult> {
  const { action, name, readOnly = false, days } = request;
  if (agentOf(call)) throw new LoreError('refused', 'Only the user manages access. Ask the user.');
  if (action !== 'create' && (readOnly || days))
    throw new LoreError('invalid-input', '--read-only and --days go only with `access create`.');
  await announceSubfolderData(project, 'tokens', (root, data) => readGrants(serverFolderIn(data, root)).length > 0);
  if (action === 'list') {
    const folder = await findServerFolder(project);
    return { grants: folder ? readGrants(folder).map(shown) : [], gaps: [] };
  }
  if (!name) throw new LoreError('invalid-input', `Give a name, as in \`codelore access ${action} ci\`.`);
  refuseIfReadOnly(project, call, 'Changing access');
  const folder = await serverFolder(project);
  if (action === 'revoke') {
    const gone = await revokeGrants(folder, (grant) => grant.id === name || grant.name === name);
    const isTheirs = ({ caller }: { caller?: string }): boolean => gone.some(({ id }) => id === caller);
    await cancelRequests(project, isTheirs, "the client's access was revoked");
    if (gone.length > 0) return { grants: gone.map(shown), gaps: [] };
    throw new LoreError('not-found', 'Nothing has that name or id. `codelore access list` lists them.');
  }
  const [token, created] = [newToken(), Date.now()];
  const expires = days && created + days * 86_400_000;
  const grant = { id: newGrantId(), name, readOnly, created, expires, tokens: [{ digest: digestOf(token) }] };
  await changeGrants(folder, (grants) => grants.push(grant));
  return { grants: [shown(grant)], token, gaps: [] };
}
