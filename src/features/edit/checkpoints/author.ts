// Who makes a change, and which of the connections in the log are still open.
import type { Call } from '../../../core/call.ts';
import { isRunning } from '../../../platform/files/write.ts';
import { type Connection, type LogState, USER_CONNECTION } from '../../../platform/store/checkpoint-log.ts';
import { agentOf } from '../../../project/policy/authorise.ts';
import { oneVisibleLine } from '../../../project/policy/visible.ts';
import type { Project } from '../../../project/project.ts';

export interface Author {
  connection: string;
  /** The name to show. */
  agent: string;
  /** `user` is the command line or the dashboard, and `library` a handle in the user's own program. */
  kind: 'user' | 'library' | 'agent';
  pid?: number;
}

export const DAY_MS = 86_400_000;

/** The connections that this process has served, and whether each is still open. */
const served = new Map<string, AbortSignal>();

export function authorOf(project: Project, call: Call): Author {
  const caller = agentOf(call);
  const label = call.connection && oneVisibleLine(call.connection, 80);
  if (call.via === 'cli' || call.via === 'dashboard') {
    const name = label ?? caller?.name;
    if (name) return { connection: `cli/${name}`, agent: name, kind: 'agent' };
    return { connection: USER_CONNECTION, agent: 'user', kind: 'user' };
  }
  const connection = `${caller?.id ?? 'library'}/${label ?? ''}`;
  served.set(connection, project.signal);
  const agent = oneVisibleLine(caller?.name ?? 'library', 80);
  return { connection, agent, kind: caller ? 'agent' : 'library', pid: process.pid };
}

/**
 * HTTP clients and named commands never say that they have left, so any connection but the user's closes after a day
 * without a change.
 */
function isOpen({ id, pid, time }: Connection): boolean {
  if (id !== USER_CONNECTION && time < Date.now() - DAY_MS) return false;
  if (pid === process.pid) return served.get(id)?.aborted === false;
  return pid === undefined || (pid > 0 && isRunning(pid));
}

export function otherOpenConnections(state: LogState, author: Author): Connection[] {
  return state.connections.filter((connection) => connection.id !== author.connection && isOpen(connection));
}

/** A new library handle continues the session of the last closed one, so that a script can work over several runs. */
export function activeSessionId(state: LogState, author: Author): number | undefined {
  const own = state.connections.find(({ id }) => id === author.connection);
  if (own || author.kind !== 'library') return own?.session;
  return state.connections.findLast((other) => other.id.startsWith('library/') && !isOpen(other))?.session;
}

const MAX_CLOSED_CONNECTIONS = 50;

/** Records the author's active session. The connections stay ordered by their last change. */
export function setActiveSession(state: LogState, author: Author, session: number | undefined): void {
  const { connection: id, agent, pid } = author;
  const others = state.connections.filter((other) => other.id !== id);

  const kept = others.filter((other, at) => at >= others.length - MAX_CLOSED_CONNECTIONS || isOpen(other));
  state.connections = [...kept, { id, agent, session, pid, time: Date.now() }];
}
