// Describes where a forge's token comes from, without exposing the token.
import type { ForgeHost } from './hosts.ts';
import { tokenFor } from './token.ts';

/** Where the host's token comes from, if there is one. */
export async function tokenSourceFor(forge: ForgeHost): Promise<string | undefined> {
  return (await tokenFor(forge))?.source;
}

export function howToSignIn({ kind, host, url, declared, tokenVariables: [variable] }: ForgeHost): string {
  if (!declared && !url.startsWith('https:')) return `List ${host} under "forges" in your settings to send it a token.`;
  const program = kind === 'github' ? `, or \`gh auth login\`` : declared ? `, or \`glab auth login\`` : '';
  return `${variable ? `Set ${variable}, or run` : 'Run'} \`codelore credentials set ${host}\`${program}.`;
}
