// Requests to the server, under the owner's session.
import type { Lore } from '../../src/interfaces/library/index.ts';
import { createStore } from './store.ts';

type Name = Exclude<keyof Lore, 'root' | 'close'>;
export type Input<Operation extends Name> = NonNullable<Parameters<Lore[Operation]>[0]>;
export type Output<Operation extends Name> = Awaited<ReturnType<Lore[Operation]>>;

const KEY = 'codelore-session';

/** A failure that the server explained. */
export class RequestError extends Error {
  readonly code?: string;

  constructor(message: string, code?: string) {
    // Messages are worded for agents, but here the user reads them.
    super(
      message
        .replace(/Ask the user to (\w)/g, (_, letter: string) => letter.toUpperCase())
        .replace(/ Ask the user[^.]*\./g, ''),
    );
    this.code = code;
  }
}

export const session = createStore(localStorage.getItem(KEY));
addEventListener('storage', () => session.set(localStorage.getItem(KEY)));

function keepSession(token: string | null): void {
  if (token) localStorage.setItem(KEY, token);
  else localStorage.removeItem(KEY);
  session.set(token);
}

async function send(path: string, body?: object, signal?: AbortSignal): Promise<Response> {
  const token = session.get();
  const response = await fetch(path, {
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
    signal,
  }).catch(() => {
    throw new Error('The server does not answer. Start it again with `codelore ui`.');
  });
  if (response.ok) return response;
  if (response.status === 401 && path !== 'login' && token === session.get()) keepSession(null);
  // A proxy in between answers in its own format.
  const answer: { error?: { message?: string; code?: string } } = await response.json().catch(() => ({}));
  throw new RequestError(
    answer.error?.message ?? `The server answered with status ${response.status}.`,
    answer.error?.code,
  );
}

export async function api<Operation extends Name>(
  name: Operation,
  input: Input<Operation>,
  signal?: AbortSignal,
): Promise<Output<Operation>> {
  return (await send(`api/${name}`, input, signal)).json();
}

export async function owner<Result>(
  route: string,
  query: Record<string, string>,
  signal: AbortSignal,
): Promise<Result> {
  return (await send(`owner/${route}?${new URLSearchParams(query)}`, undefined, signal)).json();
}

export async function download(name: string): Promise<void> {
  const href = URL.createObjectURL(await (await send(`owner/${name}`)).blob());
  Object.assign(document.createElement('a'), { href, download: `codelore-${name}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function signIn(proof: { password: string } | { code: string }): Promise<void> {
  const answer: { session: string } = await (await send('login', proof)).json();
  keepSession(answer.session);
}

/** If the request fails, the session is still valid on the server, so it is kept for another try. */
export async function signOut(): Promise<void> {
  await send('logout', {});
  keepSession(null);
}
