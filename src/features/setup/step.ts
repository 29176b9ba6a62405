// A step of `setup`: one thing that it adds to a client, and can remove again.
import type { Project } from '../../project/project.ts';
import type { Client } from './clients.ts';
import type { Draft } from './draft.ts';

export interface SetupOptions {
  /** `repair` renews what is there, and adds nothing that the user may have taken out on purpose. */
  mode: 'add' | 'remove' | 'repair';
  /**
   * Who asks before a change, for a client that confirms calls. The default is the client, unless its entry already
   * exists.
   */
  approval?: 'client' | 'codelore';
  capturePrompts?: boolean;
  skills?: boolean;
  editHook?: boolean;
  guardMain?: boolean;
  /** Git's `core.hooksPath`, if it is set. */
  hooksPath?: string;
}

export interface Edit {
  file: string;
  /** Such as "server entry". */
  what: string;
  /** Whether a repair puts it back if it has gone. */
  essential?: boolean;
  /** Whether it corrects an earlier set-up, so that a repair makes it although it was never there. */
  corrects?: boolean;
  /** Changes nothing if it is already there. Returns the text that the user is shown. */
  add(draft: Draft): string;
  remove(draft: Draft): void;
}

export type Step = (client: Client, project: Project, options: SetupOptions) => Edit[];
