// Applies a change to a memory's file and keeps every other byte: what reading masks, comments, unknown keys, the
// encoding and the line ends.
import { isDeepStrictEqual } from 'node:util';
import { LoreError } from '../../core/errors.ts';
import { decodeText } from '../../core/text.ts';
import { maskSecrets } from '../../platform/secrets/mask.ts';
import { fieldsOf, parseMemory, storedTags } from './format.ts';
import { formatValue, setField, splitFrontMatter } from './front-matter.ts';
import type { Memory } from './memory.ts';

/** A file's content as a string from which the same bytes come back. */
interface Lossless {
  text: string;
  /** Converts new text so that it can be put into `text`. */
  convert(added: string): string;
  bytes(text: string): Buffer;
}

function lossless(bytes: Buffer): Lossless {
  const mark = Buffer.from(/^(?:efbbbf|fffe|feff)/.exec(bytes.toString('hex', 0, 3))?.[0] ?? '', 'hex');
  const body = Buffer.from(bytes.subarray(mark.length));
  if (mark.length !== 2) {
    // Latin-1 has a character for every byte, so it also keeps those that are not valid UTF-8.
    return {
      text: body.toString('latin1'),
      convert: (added) => Buffer.from(added).toString('latin1'),
      bytes: (text) => Buffer.concat([mark, Buffer.from(text, 'latin1')]),
    };
  }
  const ordered = (units: Buffer): Buffer => (mark[0] === 0xfe ? units.swap16() : units);
  return {
    text: ordered(body).toString('utf16le'),
    convert: (added) => added,
    bytes: (text) => Buffer.concat([mark, ordered(Buffer.from(text, 'utf16le'))]),
  };
}

/** `before` is what the bytes hold. Both memories have their paths as the file stores them. */
export function updatedFile(bytes: Buffer, before: Memory, after: Memory): Buffer {
  const refuse = (why: string): never => {
    throw new LoreError('refused', `memory:${before.id} was left as it is: ${why} The user can edit ${before.path}.`);
  };
  const file = lossless(bytes);
  const lineEnd = file.text.includes('\r\n') ? '\r\n' : '\n';
  let { opening, yaml, closing, body } = splitFrontMatter(file.text);
  const source = decodeText(bytes);
  const isMasked = splitFrontMatter(source).body.trim() !== before.text;
  if (after.text !== before.text) {
    if (isMasked && after.text.includes('[masked]'))
      refuse('the new text has [masked] where the file has the real value.');
    body = `${lineEnd}${file.convert(after.text).replaceAll('\n', lineEnd)}${lineEnd}`;
  } else if (isMasked && after.scope === 'team' && before.scope !== 'team')
    refuse('it holds a secret, which would be committed.');

  const spellings = new Map(storedTags(source).map((tag) => [maskSecrets(tag).toLowerCase(), tag]));
  const [was, is] = [fieldsOf(before), fieldsOf(after)];
  for (const key of Object.keys(is) as (keyof typeof is)[]) {
    if (isDeepStrictEqual(was[key], is[key])) continue;
    const value = key === 'tags' ? is.tags.map((tag) => spellings.get(tag) ?? tag) : is[key];
    yaml = setField(yaml, key, file.convert(formatValue(value)), lineEnd);
  }
  if (!opening && (yaml || /^\s*---/.test(body))) [opening, closing] = [`---${lineEnd}`, `---${lineEnd}`];
  const updated = file.bytes(`${opening}${yaml}${closing}${body}`);
  try {
    parseMemory(decodeText(updated));
  } catch {
    refuse('its front matter is written in a form that codelore cannot change.');
  }
  return updated;
}
