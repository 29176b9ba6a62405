// Finds secret values in a text and replaces them. Lines keep their numbers.
//
// Three scans propose secrets: by a value's own shape (credentials.ts), by the syntax around it (places.ts) and by the
// name beside it (assignments.ts, names.ts). The last two leave the verdict to values.ts, and the kind of file
// (dialect.ts) sets how strict that is. Every file is scanned at indexing, so each pattern is bounded.
import { findAssignedSecrets } from './assignments.ts';
import { findCredentials } from './credentials.ts';
import type { Dialect } from './dialect.ts';
import { jsonStrings } from './json-strings.ts';
import { findPlacedSecrets } from './places.ts';
import { type Secret, STRICTNESS } from './values.ts';

const MASK = '[masked]';

function inNotebook(json: string): Secret[] {
  const { text, rangesInDocument } = jsonStrings(json);
  const inStrings = findSecrets(text, 'text').flatMap((secret) =>
    rangesInDocument(secret.range).map((range) => ({ ...secret, range })),
  );
  // Metadata and JSON output have names as keys of the document itself.
  const underKeys = [...findAssignedSecrets(json, 'code', STRICTNESS.word)].filter(
    ({ range: [start, end] }) => /[^\\]": ?"$/.test(json.slice(Math.max(0, start - 5), start)) && json[end] === '"',
  );
  return [...inStrings, ...underKeys];
}

/** Ordered by their start. They may overlap, since one secret can be found in several ways. */
export function findSecrets(text: string, dialect: Dialect): Secret[] {
  const minimum = dialect === 'translations' ? STRICTNESS.random : STRICTNESS.word;
  const secrets =
    dialect === 'notebook'
      ? inNotebook(text)
      : [...findCredentials(text), ...findPlacedSecrets(text, minimum), ...findAssignedSecrets(text, dialect, minimum)];
  return secrets.sort((a, b) => a.range[0] - b.range[0]);
}

export function maskSecrets(text: string, dialect: Dialect = 'text'): string {
  let masked = '';
  let done = 0;
  for (const { range } of findSecrets(text, dialect)) {
    const [start, end] = range;
    if (end <= done) continue;
    if (start >= done) masked += text.slice(done, start);
    masked += text.slice(Math.max(start, done), end).replace(/\S[^\n]*/g, start >= done ? MASK : '');
    done = end;
  }
  return masked + text.slice(done);
}
