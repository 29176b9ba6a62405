// Asks the user through the client. A client on the 2025 protocol is sent a request. A later client is answered
// `input_required` and calls again. The operation is suspended meanwhile, so exactly what the user saw is carried out.
import { randomBytes } from 'node:crypto';
import {
  type CallToolResult,
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Asker, Question, Verdict } from '../../core/caller.ts';
import { REQUEST_MINUTES } from '../../project/policy/requests.ts';
import { truncated } from '../../project/policy/visible.ts';

export type Reply = CallToolResult | InputRequiredResult;

/** One tool call, which may span several requests. */
export interface Exchange {
  signal: AbortSignal;
  /** The request that now waits for an answer, if one does. */
  current(): ServerContext | undefined;
  asker?: Asker;
}

interface Suspended {
  key: string;
  resume(context: ServerContext): Promise<Reply>;
  abandon(): void;
}

const WAIT_MS = REQUEST_MINUTES * 60_000;
const MAX_SUSPENDED = 50;

/** Keyed by `requestState`, which is random, holds nothing that a client could alter, and works once. */
const suspended = new Map<string, Suspended>();

/** Some clients accept a form with no fields without showing it, so one field is required. */
function formFor({ id, title, detail, root }: Question): ElicitRequestFormParams {
  const shown = truncated(detail, 200, 10_000, `\`codelore approve ${id} --show\` shows all`);
  return {
    message: `${title} in ${root}\n\n${shown}`,
    requestedSchema: {
      type: 'object',
      properties: { approve: { type: 'boolean', title: 'Approve', description: title } },
      required: ['approve'],
    },
  };
}

function verdictOf({ action, content }: { action: string; content?: Record<string, unknown> }): Verdict {
  if (action === 'decline') return 'declined';
  if (action !== 'accept' || typeof content?.approve !== 'boolean') return 'unanswered';
  return content.approve ? 'yes' : 'no';
}

export function askerByRequest({ mcpReq }: ServerContext): Asker {
  const ask: Asker['ask'] = async (question, signal) =>
    verdictOf(await mcpReq.elicitInput(formFor(question), { signal, timeout: WAIT_MS, relatedRequestId: mcpReq.id }));
  return { way: 'elicitation', ask };
}

/** `key` names the caller, the tool and its arguments. A retry with another key, or a used state, is a new call. */
export function resumableCalls(
  first: ServerContext,
  key: string,
  work: (exchange: Exchange) => Promise<CallToolResult>,
): Promise<Reply> {
  const earlier = suspended.get(first.mcpReq.requestState<string>() ?? '');
  if (earlier?.key === key) return earlier.resume(first);

  const cancelled = new AbortController();
  let open: { context: ServerContext; reply(reply: Reply): void } | undefined;
  const attach = (context: ServerContext): Promise<Reply> =>
    new Promise((resolve) => {
      const { signal } = context.mcpReq;
      const cancel = (): void => cancelled.abort(signal.reason);
      if (signal.aborted) cancel();
      signal.addEventListener('abort', cancel);
      const reply = (answer: Reply): void => {
        signal.removeEventListener('abort', cancel);
        open = undefined;
        resolve(answer);
      };
      open = { context, reply };
    });

  const ask = (question: Question): Promise<Verdict> =>
    new Promise((resolve) => {
      const requestState = randomBytes(24).toString('base64url');
      const settle = (verdict: Verdict): void => {
        suspended.delete(requestState);
        clearTimeout(expiry);
        resolve(verdict);
      };
      const abandon = (): void => {
        cancelled.abort(new Error('Nobody answered.'));
        settle('unanswered');
      };
      const resume = (context: ServerContext): Promise<Reply> => {
        const [reply, response] = [attach(context), inputResponse(context.mcpReq.inputResponses, 'approval')];
        settle(response.kind === 'elicit' ? verdictOf(response) : 'unanswered');
        return reply;
      };
      const expiry = setTimeout(abandon, WAIT_MS).unref();
      if (suspended.size >= MAX_SUSPENDED) suspended.values().next().value?.abandon();
      suspended.set(requestState, { key, resume, abandon });
      open?.reply(
        inputRequired({ inputRequests: { approval: inputRequired.elicit(formFor(question)) }, requestState }),
      );
    });

  const reply = attach(first);
  const asker: Asker = { way: 'elicitation', suspends: true, ask };
  void work({ signal: cancelled.signal, current: () => open?.context, asker }).then((result) => open?.reply(result));
  return reply;
}
