// What an agent may do here. The server's flags override the user's settings, and the repository's can only narrow
// them.

import { APPROVALS, type Approval, type Caller, type Permission } from '../../core/caller.ts';
import { someOf } from '../../core/phrases.ts';
import { PROJECT_SETTINGS_FILE, projectSettings, type UserSettings } from '../../platform/config/settings.ts';
import { readProjectSettings } from '../../platform/workspace/access.ts';
import { oneVisibleLine } from './visible.ts';

export interface Policy {
  reads: boolean;
  writes: boolean;
  approval: Approval;
  /** Says which of the repository's settings were ignored. */
  notice?: string;
}

export type Flags = Pick<Caller, 'permission' | 'approval' | 'readOnly'>;

export function policyOf({ root, settings }: { root: string; settings: UserSettings }, flags: Flags = {}): Policy {
  const theirs = readProjectSettings(root);
  const [permission, approval] = [flags.permission ?? settings.permission, flags.approval ?? settings.approval];
  const allows = (kind: Permission): boolean =>
    [permission, theirs.permission ?? 'both'].every((given) => given === 'both' || given === kind);
  const isLaxer = !!theirs.approval && APPROVALS.indexOf(theirs.approval) > APPROVALS.indexOf(approval);
  const ignored = [
    ...(isLaxer ? ['approval'] : []),
    ...(theirs.permission && permission !== 'both' && theirs.permission !== permission ? ['permission'] : []),
    ...Object.keys(theirs.commands).flatMap((key) => (key === 'deny' ? [] : `commands.${key}`)),
    ...Object.keys(theirs).filter((key) => !Object.hasOwn(projectSettings.shape, key)),
  ].map((key) => oneVisibleLine(key, 60));
  return {
    reads: allows('read'),
    writes: allows('write') && !flags.readOnly,
    approval: isLaxer ? approval : (theirs.approval ?? approval),
    ...(ignored.length > 0 && {
      notice: `Ignored in ${PROJECT_SETTINGS_FILE}: ${someOf(ignored, 5)}. A repository's settings can only narrow the user's.`,
    }),
  };
}
