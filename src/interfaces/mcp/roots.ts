// Finds the project of a server that its client started in `/`, or with a variable that the client did not fill in.
import { fileURLToPath } from 'node:url';
import {
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { resolveRoot } from '../../platform/workspace/root.ts';

const WAIT_MS = 5000;
const UNFILLED_VARIABLE = /^\$\{[\w:]+\}$/;

function usable(folder: () => string | undefined): string | undefined {
  try {
    return resolveRoot(folder());
  } catch {
    return undefined;
  }
}

/** Used only over stdio, where the client could have named any root when it started the server. */
export class ClientRoot {
  /** Without one, the root is the working folder or the one that the environment names. */
  folder: string | undefined;
  /** Whether the client should be asked before the project is opened. */
  isWanted: boolean;

  constructor(named: string | undefined) {
    const isUnfilled = UNFILLED_VARIABLE.test(named ?? '');
    if (UNFILLED_VARIABLE.test(process.env.PROJECT_ROOT ?? '')) delete process.env.PROJECT_ROOT;
    this.folder = isUnfilled ? undefined : named;
    this.isWanted = isUnfilled || (!named && !this.resolved());
  }

  /** The real path of the project, if there is one. */
  resolved(): string | undefined {
    return usable(() => this.folder);
  }

  /**
   * A client on the 2025 protocol is sent a request. A later client must be sent the returned reply, and then calls
   * again.
   */
  async ask(server: Server, context: ServerContext, isLegacy: boolean): Promise<InputRequiredResult | undefined> {
    if (isLegacy) {
      const answer = await server.listRoots(undefined, { timeout: WAIT_MS }).catch(() => undefined);
      this.#take(answer?.roots ?? []);
      return undefined;
    }
    const { inputResponses } = context.mcpReq;
    if (!inputResponses) return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
    const answer = inputResponse(inputResponses, 'roots');
    this.#take(answer.kind === 'roots' ? answer.roots : []);
    return undefined;
  }

  #take(roots: readonly { uri: string }[]): void {
    if (!this.isWanted) return;
    this.folder = roots.map(({ uri }) => usable(() => fileURLToPath(uri))).find(Boolean);
    // The user may still open a folder later.
    this.isWanted = !this.resolved();
  }
}
