// The calls that this server has answered lately. They are kept in memory only; the audit log keeps the changes.
import { memoizeWeak, type Project } from '../project.ts';
import { oneVisibleLine } from './visible.ts';

export interface Action {
  /** Rises by one with each call. */
  number: number;
  time: string;
  via: string;
  client: string;
  tool: string;
  /** The start of the arguments, with secrets masked. */
  input: string;
  milliseconds: number;
  /** An estimate for the text answer. */
  tokens: number;
  /** The error's code, if the call failed. */
  error?: string;
}

const KEPT = 1000;

const stateOf = memoizeWeak((_: Project) => ({
  actions: [] as Action[],
  listeners: new Set<(action: Action) => void>(),
}));

/** Arguments in one line. Texts of files and nested values are left out, since they may be large or secret. */
export function outlineOf(input: unknown): string {
  const plain = (value: unknown): string =>
    (typeof value === 'object' && value) || String(value).length > 500 ? '…' : String(value);
  const fields = Object.entries(typeof input === 'object' && input ? input : {}).slice(0, 10);
  const words = fields.map(([name, value]) => `${plain(name)}: ${[value].flat().slice(0, 10).map(plain).join(' ')}`);
  return oneVisibleLine(words.join('\n'), 300);
}

export function recordAction(project: Project, facts: Omit<Action, 'number'>): void {
  const { actions, listeners } = stateOf(project);
  const action = { number: (actions.at(-1)?.number ?? 0) + 1, ...facts };
  if (actions.push(action) > KEPT) actions.shift();
  for (const listener of listeners) listener(action);
}

/** The oldest first, from the one after that number. */
export function recentActions(project: Project, after = 0): Action[] {
  return stateOf(project).actions.filter(({ number }) => number > after);
}

/** Gives the function that stops listening. */
export function onAction(project: Project, listener: (action: Action) => void): () => void {
  const { listeners } = stateOf(project);
  listeners.add(listener);
  return () => listeners.delete(listener);
}
