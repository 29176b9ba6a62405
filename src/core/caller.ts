// An agent or script that calls a server: who it is, what it may do, and how its user can be asked.

export const PERMISSIONS = ['read', 'write', 'both'] as const;
/** The strictest first. */
export const APPROVALS = ['always', 'destructive', 'never'] as const;

export type Permission = (typeof PERMISSIONS)[number];
export type Approval = (typeof APPROVALS)[number];

/** A request for approval that is safe to show: secrets are masked and control characters spelled out. */
export interface Question {
  id: string;
  root: string;
  client: string;
  title: string;
  /** The diff, the command or the text. */
  detail: string;
  destructive: boolean;
}

/**
 * `always` also approves what this caller asks until the server restarts. `declined` is a no that the client may have
 * given without showing the question, so the request stays open for `codelore approve`.
 */
export type Verdict = 'yes' | 'always' | 'no' | 'declined' | 'unanswered';

export interface Asker {
  way: 'elicitation' | 'terminal';
  /** No client waits while the question is open, so only the client's own answer lets the call go on. */
  suspends?: boolean;
  /** `withdrawn` is aborted once the request was answered elsewhere, expired or was cancelled. */
  ask(question: Question, withdrawn: AbortSignal): Promise<Verdict>;
}

export interface Caller {
  /** The identity that the server verified, such as a token's id. Never one that the caller claims. */
  id: string;
  /** For prompts and the audit log. */
  name: string;
  /** This call's grant, which holds whatever the permission is. */
  readOnly?: boolean;
  /** The server's flags, which come before the user's settings. */
  permission?: Permission;
  approval?: Approval;
  /** Without one, a call that needs approval fails at once with a pending id. */
  asker?: Asker;
  /** Whether its token has been revoked since the call began. */
  isRevoked?: () => boolean;
}
