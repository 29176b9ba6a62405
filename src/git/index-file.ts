// Compares git's index with a list of paths. Starting git for this would be a fifth of the time of an edit.

const HEADER_BYTES = 12;
/** Before each path, in version 2 with SHA-1: times, mode, owner, size, hash and flags. */
const FIELD_BYTES = 62;

/** `listing` is what `ls-files -z` printed. True is certain; false may only mean another form of index. */
export function listsExactly(index: Buffer, listing: Buffer): boolean {
  let [entry, count] = [HEADER_BYTES, 0];
  for (let start = 0; start < listing.length; count++) {
    let length = 0;
    do {
      if (index[entry + FIELD_BYTES + length] !== listing[start + length]) return false;
    } while (listing[start + length++]);
    start += length;
    entry += 8 * Math.ceil((FIELD_BYTES + length) / 8);
  }
  return index.readUInt32BE(4) === 2 && index.readUInt32BE(8) === count;
}
