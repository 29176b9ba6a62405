// An agent or script that calls a server: who it is, what it may do, and how its user can be asked.

export const PERMISSIONS = ['read', 'write', 'both'] as const;
/** Ordered from the strictest to the most permissive. */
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
 * `always` also approves this caller's later requests until the server restarts. `declined` is a refusal that the
 * client may have sent without showing the question, so the request stays open for `codelore approve`.
 */
export type Verdict = 'yes' | 'always' | 'no' | 'declined' | 'unanswered';

export interface Asker {
  way: 'elicitation' | 'terminal';
  /** The call is suspended while the question is open, so only the client's own answer can resume it. */
  suspends?: boolean;
  /** `withdrawn` is aborted once the request was answered elsewhere, expired or was cancelled. */
  ask(question: Question, withdrawn: AbortSignal): Promise<Verdict>;
}

export interface Caller {
  /** The identity that the server verified, such as a token's id. Never one that the caller claims. */
  id: string;
  /** The name shown in prompts and the audit log. */
  name: string;
  /** This call's token is read-only, whatever `permission` says. */
  readOnly?: boolean;
  /** The server's flags, which override the user's settings. */
  permission?: Permission;
  approval?: Approval;
  /** Without one, a call that needs approval fails at once with a pending id. */
  asker?: Asker;
  /** Whether its token has been revoked since the call began. */
  isRevoked?: () => boolean;
}
