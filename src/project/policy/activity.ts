// The recent tool calls of this repository's servers, on any transport. Changes are also kept in the audit log.
import { join } from 'node:path';
import { memoizeWeak, type Project } from '../project.ts';
import { oneVisibleLine, visible } from './visible.ts';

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
  /** The error's code, or `failed` for an answer that reports a failure, such as a command that exits 1. */
  error?: string;
}

/** If an argument is an object, such as one change of an edit, only these fields are shown. */
const NAMING_FIELDS = ['op', 'path', 'target', 'to'];
const PATCHED_PATH = /^(?:\+\+\+ (?:b\/|(?!\/dev\/null))|--- a\/|\*\*\* (?:Add|Update|Delete) File: )([^\t\r\n]+)/gm;

const listenersOf = memoizeWeak((_: Project) => new Set<(action: Action) => void>());

const logOf = memoizeWeak(async (project: Project) => {
  // Loaded late, as starting a server should not cost loading SQLite.
  const [{ CallLog }, { claimCacheFolder }] = await Promise.all([
    import('../../platform/store/call-log.ts'),
    import('../../platform/store/cache-folders.ts'),
  ]);
  const folder = claimCacheFolder(project.repository?.commonFolder ?? project.root);
  const log = new CallLog<Omit<Action, 'number'>>(join(folder, 'calls.db'));
  if (project.signal.aborted) log.close();
  else project.onClose(() => log.close());
  return log;
});

const shortText = (value: unknown): string =>
  typeof value === 'object' || String(value).length > 500 ? '…' : String(value);

function describeValue(value: unknown): string {
  if (typeof value !== 'object' || !value) return shortText(value);
  const fields: Record<string, unknown> = { ...value };
  const patched =
    fields.op === 'patch' ? Array.from(String(fields.text).matchAll(PATCHED_PATH), (match) => match[1]) : [];
  const names = new Set([...NAMING_FIELDS.map((name) => fields[name]), ...patched.slice(0, 20)]);
  return [...names].filter(Boolean).map(shortText).join(' ') || '…';
}

/** Arguments in one line. Texts of files are left out, since they may be large or secret. */
export function outlineOf(input: unknown): string {
  const fields = Object.entries(typeof input === 'object' && input ? input : {}).slice(0, 10);
  const words = fields.map(([name, value]) => {
    const values = [value].flat();
    const shown = values.slice(0, 10).map(describeValue);
    const rest = values.length > shown.length ? ` and ${values.length - shown.length} more` : '';
    return `${shortText(name)}: ${shown.join(typeof values[0] === 'object' ? ', ' : ' ')}${rest}`;
  });
  return oneVisibleLine(words.map(visible).join(' · '), 600);
}

export async function recordAction(project: Project, facts: Omit<Action, 'number'>): Promise<void> {
  try {
    const action = { number: (await logOf(project)).add(facts), ...facts };
    for (const listener of listenersOf(project)) listener(action);
  } catch {
    // A full disk or a closed project must not turn the agent's answer into an error.
  }
}

/** Returns the calls after this number, oldest first. */
export async function recentActions(project: Project, after = 0): Promise<Action[]> {
  return (await logOf(project)).after(after);
}

/** Listens to the calls of this process only. Returns the function that stops listening. */
export function onAction(project: Project, listener: (action: Action) => void): () => void {
  listenersOf(project).add(listener);
  return () => listenersOf(project).delete(listener);
}
