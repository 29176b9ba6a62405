// Names the kind and line of each secret that masking hides.
import { unmaskedText } from '../../engine/indexer/source.ts';
import { PRIVATE_KEY } from '../../platform/secrets/credentials.ts';
import { dialectOf } from '../../platform/secrets/dialect.ts';
import { findSecrets } from '../../platform/secrets/mask.ts';
import type { Secret } from '../../platform/secrets/values.ts';
import { isWithheld } from '../../platform/secrets/withheld.ts';

export interface LocatedSecret extends Omit<Secret, 'range'> {
  line: number;
}

const KEY_STORE = /\.(?:p12|pfx|jks|keystore|kdbx|key)$/i;

export function secretsInFile(path: string, bytes: Uint8Array): LocatedSecret[] {
  const source = unmaskedText(bytes, path);
  if (!source) return KEY_STORE.test(path) ? [{ line: 1, kind: 'binary key store', byShape: true }] : [];
  const { text, language } = source;
  const located: LocatedSecret[] = [];
  let [line, position, end] = [1, 0, 0];
  for (const { range, kind, byShape } of findSecrets(
    text,
    isWithheld(path) ? 'settings' : dialectOf(path, language.role),
  )) {
    const between = text.slice(end, Math.max(end, range[0]));
    for (; position < range[0]; position++) if (text[position] === '\n') line++;
    const last = located.at(-1);
    // One secret may be found in several ways, and a private key is found line by line.
    const isNextLine = kind === PRIVATE_KEY && last?.kind === kind && !/\w\w/.test(between);
    if (range[0] >= end && !isNextLine) located.push({ line, kind, byShape });
    else if (last && byShape && !last.byShape) Object.assign(last, { kind, byShape });
    end = Math.max(end, range[1]);
  }
  return located;
}
