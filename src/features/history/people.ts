// Authors' names for answers, which never show an e-mail address.
import { clip } from '../../core/text.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';

/** Some people set their e-mail address as their name. */
export function personName(name: string): string {
  return maskSecrets(clip(name, 80).replace(/(?<=\S)@\S+|\p{Cc}/gu, '')).trim() || 'unknown';
}

export function isBot(name: string): boolean {
  return /\[bot\]|\bbot$|^(?:dependabot|renovate|github-actions)/i.test(name);
}
