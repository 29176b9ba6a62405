// Computes a file's facts from its bytes and language, and from nothing else.
import { ancestorsOf, type Definition, KINDS, qualifiedName } from '../../core/definitions.ts';
import { languageOf, VARIANTS, variantOf } from '../../languages/registry.ts';
import { blobId } from '../../platform/git/objects.ts';
import type { FactsRow } from '../../platform/store/facts-store.ts';
import { cardOf } from './cards.ts';
import { chunksOf } from './chunks.ts';
import { CHUNK_FIELDS, factsKey, type StoredDefinition } from './facts.ts';
import { usedNames } from './links.ts';
import { isMinified, outlineOf } from './outline.ts';
import { sourceOf } from './source.ts';
import { TermWriter } from './term-writer.ts';
import { definitionTerm, hashOf, IN_NAME, useTerm } from './terms.ts';

export interface Extraction {
  path: string;
  bytes: Uint8Array;
}

/** A settings file with more chunks than this is a table of data, and gets no vectors. */
const SETTINGS_CHUNKS = 8;
const GENERATED = /@generated|do not edit|auto-?generated|automatically generated/i;

let idle: TermWriter | undefined;

function stored({ name, kind, line, startLine, endLine, parent, owner }: Definition): StoredDefinition {
  return [name, KINDS.indexOf(kind), line, startLine, endLine, parent, owner ?? ''];
}

export async function extract({ path, bytes }: Extraction): Promise<FactsRow> {
  const source = sourceOf(bytes, path);
  const { text = '', lines = [], masked = false, language: named = languageOf(path) } = source ?? {};
  const variant = variantOf(path, text);
  const language = variant ?? named;
  // Grammars treat a NUL as the end of the file.
  const { definitions, comments, links, flaw, problems } = await outlineOf(
    language,
    text.replaceAll('\0', ' '),
    lines,
    path,
  );
  const generated = isMinified(text, lines) || GENERATED.test(text.slice(0, 300));
  const isComment = new Uint8Array(lines.length + 2);
  for (const { startLine, endLine } of comments) isComment.fill(1, startLine, endLine + 1);

  // The writer is taken out of `idle`, so that after a failure below it is not reused with half a file in it.
  const terms = idle && !idle.isFull ? idle : new TermWriter();
  idle = undefined;
  const cards: string[] = [];
  const spans = chunksOf(definitions, lines);
  const isTable = language.role === 'data' || (language.role === 'settings' && spans.length > SETTINGS_CHUNKS);
  const embedded = !generated && !isTable;
  const chunks = new Int32Array(spans.length * CHUNK_FIELDS);
  spans.forEach((span, index) => {
    const { startLine, endLine } = span;
    const definition = definitions[span.definition];
    const name = definition ? qualifiedName(definitions, definition) : '';
    const isHead = definition && startLine <= definition.line && definition.line <= endLine;
    const inTest =
      !!definition && [definition, ...ancestorsOf(definitions, definition)].some(({ kind }) => kind === 'test');
    const length = terms.addText(index, [name, ...lines.slice(startLine - 1, endLine)].join('\n'), 0);
    if (isHead) terms.addText(index, definition.name, IN_NAME);
    const card = embedded && !inTest ? cardOf(name, span, lines, isComment) : '';
    cards.push(card);
    chunks.set(
      [startLine, endLine, span.definition, length, card ? hashOf(card) : 0, Number(inTest)],
      index * CHUNK_FIELDS,
    );
  });
  for (const [index, { name }] of definitions.entries()) terms.add(definitionTerm(name), index);
  for (const name of links ? usedNames(links) : []) terms.add(useTerm(name), 0);
  const table = terms.finish();
  idle = terms;

  return {
    key: factsKey(blobId(bytes), path),
    summary: JSON.stringify({
      lineCount: lines.length,
      definitionCount: definitions.length,
      binary: !source,
      masked,
      undecodable: text.includes('\uFFFD') || undefined,
      generated,
      shebang: named === languageOf(path) ? undefined : lines[0],
      variant: variant && VARIANTS.indexOf(variant),
      flaw,
      problem: problems?.[0],
      namespaces: links?.namespaces,
    }),
    terms: table,
    chunks,
    outline: JSON.stringify(definitions.map(stored)),
    cards: cards.join('\n'),
    links: links ? JSON.stringify(links) : '',
  };
}
