// Judges how likely a name is to hold a secret.
import { STRICTNESS, wordsOf } from './values.ts';

const STEMS =
  'password|passwd|passphrase|passcode|pass|pwd|pw|psk|secret|token|key|credential|creds|auth|authorization|salt|pepper|pat|bearer';
const CAPITALISED = STEMS.replace(/\b\w/g, (letter) => letter.toUpperCase());
const KEYWORD = `(?:${STEMS}|${CAPITALISED})s?(?![a-z])|(?:${STEMS.toUpperCase()})S?(?![A-Z])`;
/** Matches from a sensitive word, such as `password`, to the end of the name that holds it. */
export const NAME_END = new RegExp(`(?:${KEYWORD})(?:\\w|-(?=\\w)){0,40}`, 'g');

/** Words that may follow the sensitive one, as in `DB_PASSWORD_PROD`. */
const QUALIFIER =
  /(?: (?:\d+|prod|production|dev|development|staging|test|local|live|old|new|default|value|base|b|hex|plain|data|str))+$/;
const SURE =
  /(?:pass(?:word|wd|phrase)|(?:\w |db|root|admin|smtp|store|key)(?:pass|pwd)|secret(?: ?key)?|(?:api|access|private|signing|encryption|account|license|master) ?key|(?:auth|access|api|refresh|bot) ?token)$/;
const SHORT = /(?:^|\b)(?:pass|pwd?|psk|passcode|passwords|(?:db|root|admin|user|bind)pw)$/;
const LIKELY =
  /(?:token|credential|secret|\w key|(?:api|app|auth|sub|sdk|enc)key|\b(?:creds|auth|authorization|salt|pepper)|(?:github|gh|gitlab|azure|devops) pat|^bearer)s?$|\w keys$/;
/** The name is that of an action, a message or a switch, as in `forgotPassword`. */
const ABOUT =
  /\b(?:forgot|forgotten|reset|change|changed|update|show|hide|toggle|enter|confirm|repeat|retype|invalid|wrong|incorrect|missing|empty|no|is|has|use|ask|requires?|enable|allow|generate|create|edit|copy|check|verify|validate|existing|pull|label|icon|error|err|msg|route|type|field|column|param|header|attr|prop|first|second|render|by|on|from)\b./;
/** The value is public, or says where a secret is. */
const NOT_SECRET =
  /^(?:proxy|fastcgi|uwsgi|scgi|grpc) pass$|\b(?:public|pub|publishable|site|cache|unique|lookup|dedup|prefix|primary|foreign|sort|partition|row|idempotency|translation|storage|object|gpg|host|page|next|continuation|cancellation)(?: key| token)|\b(?:id|ids|name|names|url|uri|path|file|dir|type|field|label|header|prefix|suffix|pattern|regex|regexp|chars|characters|alphabet|format|version|fingerprint|sha|checksum|algorithm|class|endpoint|address|arn|ref|code|map)$/;

/** The `STRICTNESS` for a value under this name, or nothing if no value under it is taken for a secret. */
export function strictnessForName(name: string): number | undefined {
  const words = wordsOf(name).join(' ').replace(QUALIFIER, '');
  if (NOT_SECRET.test(words)) return undefined;
  if (SURE.test(words)) return ABOUT.test(words) ? STRICTNESS.password : STRICTNESS.word;
  if (SHORT.test(words)) return STRICTNESS.password;
  if (LIKELY.test(words)) return STRICTNESS.random;
  if (/\b(?:password|secret|api key)\b/.test(words)) return STRICTNESS.random;
  return /\bkeys?$|\btoken\b/.test(words) ? STRICTNESS.longRandom : undefined;
}
