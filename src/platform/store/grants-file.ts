// Who may use one root's HTTP server: tokens made on the command line, and OAuth sign-ins. Only digests are stored.
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { LoreError } from '../../core/errors.ts';
import { parseJson } from '../../core/parse-json.ts';
import { writeFileDurably } from '../files/write.ts';
import { withLock } from './lock.ts';

const VERSION = 1;

const grant = z.object({
  id: z.string(),
  name: z.string(),
  readOnly: z.boolean(),
  created: z.number(),
  /** Times are milliseconds since 1970. Without one, it lasts until revoked. */
  expires: z.number().optional(),
  tokens: z.array(z.object({ digest: z.string(), expires: z.number().optional() })),
  /**
   * `family` is the digest of the part that all of a sign-in's refresh tokens share. `refresh` is the digest of the
   * newest one.
   */
  oauth: z.object({ client: z.string(), audience: z.string(), family: z.string(), refresh: z.string() }).optional(),
});
const stored = z.object({ version: z.literal(VERSION), grants: z.array(grant) });

export type StoredGrant = z.output<typeof grant>;

export const newGrantId = (): string => randomBytes(4).toString('hex');
export const isCurrent = ({ expires }: { expires?: number }): boolean => !expires || expires > Date.now();

/** The file is read for each request, so that revoking works at once. Only the parsing is cached. */
let last: { text: string; grants: StoredGrant[] } | undefined;

export function readGrants(folder: string): readonly Readonly<StoredGrant>[] {
  const file = join(folder, 'grants.json');
  if (!existsSync(file)) return [];
  const text = readFileSync(file, 'utf8');
  if (last?.text !== text) {
    const value = parseJson(text);
    if (z.object({ version: z.number().gt(VERSION) }).safeParse(value).success)
      throw new LoreError('bad-data', 'A newer codelore wrote the list of tokens. Update codelore.');
    const { data } = stored.safeParse(value);
    if (!data) throw new LoreError('bad-data', `${file} is damaged. Delete it, which revokes every token.`);
    last = { text, grants: data.grants };
  }
  return last.grants.filter(isCurrent);
}

/** `change` alters the list in place. Nothing is written if it throws. */
export function changeGrants<Result>(folder: string, change: (grants: StoredGrant[]) => Result): Promise<Result> {
  return withLock(join(folder, 'grants.lock'), async () => {
    const grants = structuredClone([...readGrants(folder)]);
    const result = change(grants);
    writeFileDurably(join(folder, 'grants.json'), JSON.stringify({ version: VERSION, grants }), { mode: 0o600 });
    return result;
  });
}

/** Returns the grants that were removed. */
export function revokeGrants(folder: string, matches: (grant: StoredGrant) => boolean): Promise<StoredGrant[]> {
  return changeGrants(folder, (grants) => {
    const all = grants.splice(0);
    grants.push(...all.filter((one) => !matches(one)));
    return all.filter(matches);
  });
}
