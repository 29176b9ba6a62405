// The host names under which the server answers. Any other Host or Origin comes from a web page that should not reach it.
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { LoreError } from '../../core/errors.ts';
import { Refusal } from './context.ts';

export interface Address {
  /** What the server listens on. */
  host: string;
  publicUrl?: string;
}

const bare = (name: string): string => name.toLowerCase().replace(/^\[(.*)\]$/, '$1');

export const isWildcard = (host: string): boolean => host === '0.0.0.0' || host === '::';
export const isLoopback = (name: string): boolean => /^(?:localhost|127(?:\.\d{1,3}){3}|::1)$/.test(bare(name));

export function parsePublicUrl(text: string): string {
  const url = URL.parse(text);
  const isSafe = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
  if (url && isSafe && [`${url.origin}/`, `${url.origin}/mcp`].includes(url.href)) return url.origin;
  throw new LoreError(
    'invalid-input',
    '--public-url takes an https address with no path, as https://lore.example.com.',
  );
}

function isOwnName(name: string, { host, publicUrl }: Address): boolean {
  if (isLoopback(name) || name === bare(host) || (publicUrl && name === bare(new URL(publicUrl).hostname))) return true;
  // DNS rebinding needs a domain name, so a bare IP address is safe to accept.
  return isWildcard(host) && (isIP(name) > 0 || name === hostname().toLowerCase());
}

/**
 * Gives the origin that OAuth uses. A proxy may rewrite the Host header, so the public URL wins if there is one.
 * Forwarding headers are never trusted.
 */
export function checkedOrigin(address: Address, host = '', origin?: string): string {
  const url = /^[\w.:[\]-]+$/.test(host) ? URL.parse(`http://${host}`) : null;
  if (!url || !isOwnName(bare(url.hostname), address))
    throw new Refusal(403, 'foreign-host', 'This server does not answer under that name. Give it as --public-url.');
  const isPublic = !!address.publicUrl && url.host === new URL(address.publicUrl).host && !isLoopback(url.hostname);
  if (origin !== undefined && origin !== address.publicUrl && (isPublic || origin !== url.origin))
    throw new Refusal(403, 'foreign-origin', 'Pages of another origin may not call this server. Use its own address.');
  return address.publicUrl ?? url.origin;
}
