// A bare repository that codelore owns. Its objects are written directly and no process starts, so no attribute,
// filter, hook or inherited variable can alter a byte or send it elsewhere.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { renameWithRetry, writeFileDurably } from '../files/write.ts';
import { tryGit } from './git.ts';
import { blobId } from './objects.ts';

export interface GitFile {
  path: string;
  mode: '100644' | '100755' | '120000';
  oid: string;
}

const pathOf = (folder: string, oid: string): string => join(folder, 'objects', oid.slice(0, 2), oid.slice(2));

/** Only file contents must be written durably, since the checkpoint log says what each checkpoint holds. */
function writeWhole(file: string, content: Uint8Array | string, durable = false): void {
  fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  if (durable) {
    writeFileDurably(file, content, { mode: 0o600 });
    return;
  }
  try {
    fs.writeFileSync(`${file}.lock`, content, { mode: 0o600 });
    renameWithRetry(`${file}.lock`, file);
  } finally {
    fs.rmSync(`${file}.lock`, { force: true });
  }
}

export function initRepository(folder: string): void {
  if (fs.existsSync(join(folder, 'HEAD'))) return;
  for (const name of ['objects', 'refs']) fs.mkdirSync(join(folder, name), { recursive: true, mode: 0o700 });
  writeWhole(join(folder, 'config'), '[core]\n\trepositoryformatversion = 0\n\tbare = true\n[gc]\n\tauto = 0\n');
  writeWhole(join(folder, 'HEAD'), 'ref: refs/heads/main\n');
}

/** Without `oid`, removes the ref. */
export function setRef(folder: string, ref: string, oid?: string): void {
  if (oid) writeWhole(join(folder, ref), `${oid}\n`);
  else fs.rmSync(join(folder, ref), { force: true });
}

/** Only one process at a time may use it. */
export class ObjectWriter {
  /** Every object that was written or already existed. */
  readonly oids = new Set<string>();
  addedBytes = 0;
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** The blob is on the disk before this returns, since the original file is about to be overwritten. */
  blob(bytes: Uint8Array): string {
    return this.#write('blob', bytes);
  }

  commit(files: readonly GitFile[], message: string, time: number, parent?: string): string {
    const by = `codelore <> ${Math.floor(time / 1000)} +0000`;
    const head = [`tree ${this.#tree(files)}`, ...(parent ? [`parent ${parent}`] : []), `author ${by}`];
    return this.#write(
      'commit',
      Buffer.from(`${head.join('\n')}\ncommitter ${by}\n\n${message.replaceAll('\0', '')}\n`),
    );
  }

  #tree(files: readonly GitFile[]): string {
    const rows: { key: string; head: string; oid: string }[] = [];
    const folders = new Map<string, GitFile[]>();
    for (const file of files) {
      const slash = file.path.indexOf('/');
      const [name, inner] = [file.path.slice(0, slash), { ...file, path: file.path.slice(slash + 1) }];
      if (slash < 0) rows.push({ key: file.path, head: `${file.mode} ${file.path}`, oid: file.oid });
      else if (!folders.get(name)?.push(inner)) folders.set(name, [inner]);
    }
    for (const [name, inner] of folders) rows.push({ key: `${name}/`, head: `40000 ${name}`, oid: this.#tree(inner) });
    rows.sort((a, b) => Buffer.compare(Buffer.from(a.key), Buffer.from(b.key)));
    const parts = rows.flatMap(({ head, oid }) => [Buffer.from(`${head}\0`), Buffer.from(oid, 'hex')]);
    return this.#write('tree', Buffer.concat(parts));
  }

  #write(type: string, body: Uint8Array): string {
    const object = Buffer.concat([Buffer.from(`${type} ${body.length}\0`), body]);
    const oid = createHash('sha1').update(object).digest('hex');
    const file = pathOf(this.#folder, oid);
    this.oids.add(oid);
    // A power cut can leave an empty file under an object's name.
    if (fs.statSync(file, { throwIfNoEntry: false })?.size) return oid;
    const packed = deflateSync(object, { level: 1 });
    writeWhole(file, packed, type === 'blob');
    this.addedBytes += packed.length;
    return oid;
  }
}

/** Returns undefined if the blob is missing or damaged. */
export async function readBlob(folder: string, oid: string): Promise<Buffer | undefined> {
  let bytes: Buffer;
  try {
    const object = inflateSync(fs.readFileSync(pathOf(folder, oid)));
    bytes = object.subarray(object.indexOf(0) + 1);
  } catch {
    // The object may have been packed by `git gc`.
    bytes = (await tryGit(folder, ['--git-dir=.', 'cat-file', 'blob', oid])).stdout;
  }
  return blobId(bytes) === oid ? bytes : undefined;
}

/** Removes all other loose objects, and returns the size of those that are left. */
export function keepOnly(folder: string, oids: ReadonlySet<string>): number {
  let bytes = 0;
  for (const group of fs.readdirSync(join(folder, 'objects')).filter((name) => name.length === 2)) {
    for (const name of fs.readdirSync(join(folder, 'objects', group))) {
      const file = pathOf(folder, group + name);
      if (oids.has(group + name)) bytes += fs.statSync(file).size;
      else fs.rmSync(file, { force: true });
    }
  }
  return bytes;
}
