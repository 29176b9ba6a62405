// Gives the server a public address through ngrok, which is an optional dependency.
import { LoreError, messageOf } from '../../core/errors.ts';
import { secretNamed } from '../../platform/secrets/credential-store.ts';

export interface Tunnel {
  url: string;
  close(): Promise<void>;
}

/** `publicUrl` names a domain that the account has reserved. */
export async function openTunnel(localUrl: string, publicUrl?: string): Promise<Tunnel> {
  const authtoken = await secretNamed('NGROK_AUTHTOKEN');
  if (!authtoken)
    throw new LoreError('bad-config', '--tunnel needs an ngrok key. Run `codelore credentials set NGROK_AUTHTOKEN`.');
  const ngrok = await import('@ngrok/ngrok').catch((cause: unknown) => {
    const next = 'Install codelore again with its optional dependencies, or use --public-url behind a proxy.';
    throw new LoreError('program-failed', `--tunnel needs the package @ngrok/ngrok. ${next}`, { cause });
  });
  try {
    const domain = publicUrl && new URL(publicUrl).hostname;
    const listener = await ngrok.forward({ addr: localUrl, authtoken, ...(domain && { domain }) });
    return { url: new URL(listener.url() ?? '').origin, close: () => listener.close() };
  } catch (error) {
    // ngrok repeats a key that it rejects.
    const why = messageOf(error).replaceAll(authtoken, '[masked]');
    throw new LoreError('program-failed', `ngrok opened no tunnel: ${why}\nCheck the key and the network.`);
  }
}
