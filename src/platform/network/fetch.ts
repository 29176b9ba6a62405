// Every request that codelore sends starts here. Node's own `fetch` ignores the proxy variables, so where one is set,
// undici is loaded and sends the request.
import type { Dispatcher } from 'undici';

/** A model or a forge on this machine is never behind the proxy. */
const LOCAL_HOSTS = 'localhost,127.0.0.1,[::1]';

const dispatchers = new Map<string, Dispatcher>();

const variable = (name: string): string => (process.env[name] || process.env[name.toUpperCase()] || '').trim();

/** Like curl, this treats a bare `host:port` as an HTTP proxy. */
function proxyIn(name: string): string {
  const address = variable(name);
  if (!address) return '';
  const url = address.includes('://') ? address : `http://${address}`;
  // The message leaves out the value, which may hold a password.
  if (!URL.canParse(url)) throw new Error(`${name.toUpperCase()} is not the address of a proxy`);
  return url;
}

export async function fetchThroughProxy(url: string | URL, init: RequestInit): Promise<Response> {
  const [httpProxy, httpsProxy, exempt] = [proxyIn('http_proxy'), proxyIn('https_proxy'), variable('no_proxy')];
  if ((!httpProxy && !httpsProxy) || exempt === '*') return fetch(url, init);
  const undici = await import('undici');
  const options = { httpProxy, httpsProxy, noProxy: `${exempt},${LOCAL_HOSTS}` };
  const key = JSON.stringify(options);
  // Many proxies allow a tunnel only to port 443, so plain HTTP is forwarded instead.
  const dispatcher = dispatchers.get(key) ?? new undici.EnvHttpProxyAgent({ ...options, proxyTunnel: false });
  dispatchers.set(key, dispatcher);
  // The cast is needed because Node's types describe an older release of undici's classes.
  return (undici.fetch as unknown as typeof fetch)(url, { ...init, dispatcher } as RequestInit);
}
