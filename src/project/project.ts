// A `Project` is one root folder with its settings. Every operation gets one, and features keep their state with it.
// Beside it: classifier.ts says what a file is for, *-names.ts what tests and entry files are called,
// data-folder.ts where the user's data lies, repositories.ts which other roots may be asked, and
// policy/ who may change what.
import { setMaxListeners } from 'node:events';
import { isOfflineByEnvironment, readUserSettings, type UserSettings } from '../platform/config/settings.ts';
import { findRepository } from '../platform/git/repository.ts';
import { type Location, readProjectSettings } from '../platform/workspace/access.ts';
import { resolveRoot } from '../platform/workspace/root.ts';

export interface OpenOptions {
  /** Refuse every operation that changes the repository or stored user data. */
  readOnly?: boolean;
  /** Make no network call. */
  offline?: boolean;
  /** Receives announcements, such as the start of the model's download. The default prints to standard error. */
  announce?: (message: string) => void;
}

export interface Project extends Location {
  /** The subfolder in which the command was started, if it answers for the whole repository. */
  startFolder?: string;
  settings: UserSettings;
  readOnly: boolean;
  offline: boolean;
  announce: (message: string) => void;
  /** Aborted when the project closes, which ends all background work. */
  signal: AbortSignal;
  onClose(action: () => unknown): void;
  close(): Promise<void>;
}

export async function openProject(named: string | undefined, options: OpenOptions = {}): Promise<Project> {
  const root = resolveRoot(named);
  const settings = readUserSettings();
  // The settings are read now only to fail early. Each use reads them again.
  readProjectSettings(root);
  const closing = new AbortController();
  // Every call in progress listens to it.
  setMaxListeners(0, closing.signal);
  const actions: (() => unknown)[] = [];
  return {
    root,
    repository: await findRepository(root),
    settings,
    readOnly: options.readOnly ?? false,
    offline: options.offline || settings.offline || isOfflineByEnvironment(),
    announce: options.announce ?? ((message) => process.stderr.write(`codelore: ${message}\n`)),
    signal: closing.signal,
    onClose: (action) => actions.push(action),
    async close() {
      closing.abort();
      for (const action of actions.splice(0).reverse()) await action();
    },
  };
}

/** Creates a feature's state on first use, and keeps it as long as its owner, a project or a snapshot, lives. */
export function memoizeWeak<Owner extends object, Part>(make: (owner: Owner) => Part): (owner: Owner) => Part {
  const parts = new WeakMap<Owner, Part>();
  return (owner) => {
    if (!parts.has(owner)) parts.set(owner, make(owner));
    return parts.get(owner) as Part;
  };
}
