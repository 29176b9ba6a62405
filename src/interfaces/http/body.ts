// Reads a request's body within the limits.
import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import type { Context } from 'hono';
import { type Env, Refusal } from './context.ts';
import { LIMITS } from './limits.ts';

const DISCARD_MS = 1000;

const malformed = (message: string): Refusal => new Refusal(400, 'invalid-input', message);

async function textBody(c: Context<Env>, type: string, most: number): Promise<string> {
  const tooLarge = (): Refusal => new Refusal(413, 'too-large', `The body is over ${most} bytes. Send less at a time.`);
  if (Number(c.req.header('content-length')) > most) throw tooLarge();
  const parts: Buffer[] = [];
  let bytes = 0;
  // The connection must outlive a refusal, or the client would never read it.
  for await (const part of c.env.incoming.iterator({ destroyOnReturn: false })) {
    bytes += part.length;
    if (bytes > most) throw tooLarge();
    parts.push(part);
  }
  const given = c.req.header('content-type')?.split(';')[0]?.trim().toLowerCase();
  if (bytes > 0 && (given !== type || (c.req.header('content-encoding') ?? 'identity') !== 'identity'))
    throw new Refusal(415, 'unsupported-type', `Send the body uncompressed, with Content-Type: ${type}.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(parts));
  } catch {
    throw malformed('The body is not UTF-8. Save or send it in that encoding.');
  }
}

/** Checks the depth and the number of values before parsing, so that a refused body costs no memory. */
function checkShape(json: string): void {
  let [depth, values, inString] = [0, 0, false];
  for (let at = 0; at < json.length; at++) {
    const mark = json[at];
    if (mark === '"') inString = !inString;
    else if (inString) at += mark === '\\' ? 1 : 0;
    else if (mark === ']' || mark === '}') depth--;
    else if (mark === '[' || mark === '{' || mark === ',') {
      if (mark !== ',' && ++depth > LIMITS.depth)
        throw malformed(`The body is nested over ${LIMITS.depth} levels deep. No operation takes that.`);
      if (++values > LIMITS.values)
        throw malformed(`The body holds over ${LIMITS.values} values. Send less at a time.`);
    }
  }
}

/** An empty body counts as `{}`. */
export async function jsonBody(c: Context<Env>, most = LIMITS.bodyBytes): Promise<unknown> {
  const text = await textBody(c, 'application/json', most);
  checkShape(text);
  try {
    return JSON.parse(text.trim() || '{}');
  } catch (error) {
    // The parser's own message may quote the body, and that may hold a password.
    const where = / at position \d+/.exec(String(error))?.[0] ?? '';
    throw malformed(`The body is not valid JSON${where}. Send one JSON object.`);
  }
}

export async function formBody(c: Context<Env>): Promise<URLSearchParams> {
  return new URLSearchParams(await textBody(c, 'application/x-www-form-urlencoded', LIMITS.openBodyBytes));
}

/** A client that is still sending when the connection closes sees a broken pipe in place of the refusal. */
export async function discardBody(incoming: IncomingMessage): Promise<void> {
  if (!incoming.complete)
    await finished(incoming.resume(), { signal: AbortSignal.timeout(DISCARD_MS) }).catch(() => {});
}
