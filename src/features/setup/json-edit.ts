// Sets and removes one value in JSON with comments. No other byte moves, so a removal undoes a setting exactly;
// the editor of jsonc-parser reformats the neighbouring lines.
import { isDeepStrictEqual } from 'node:util';
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { cutBlock, lineEnding, putBlock } from './blocks.ts';
import { type Draft, unusable } from './draft.ts';

/** As the last step of a path: a new item of that list. */
export const APPEND = -1;

const endOf = ({ offset, length }: Node): number => offset + length;
const placeOf = (path: JSONPath): string => JSON.stringify(path);
const insideOf = (text: string, node: Node): string => text.slice(node.offset + 1, endOf(node) - 1);
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

function treeOf({ file, text }: Draft): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return root;
  const line = text.slice(0, error.offset).split('\n').length;
  throw unusable(file, `it is not valid JSON (${printParseErrorCode(error.error)} on line ${line}). Correct it.`);
}

function nodeAt(draft: Draft, path: JSONPath): Node | undefined {
  const root = treeOf(draft);
  return root && findNodeAtLocation(root, path);
}

function splice(draft: Draft, start: number, end: number, text = ''): void {
  draft.text = draft.text.slice(0, start) + text + draft.text.slice(end);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function format(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEnding(text) + indent);
}

/** Reads a value as a JSON parser would: of two equal keys, the later counts. */
export function getJson(draft: Draft, path: JSONPath = []): unknown {
  const root = treeOf(draft);
  const whole: unknown = root && getNodeValue(root);
  const value = path.reduce((outer, key) => (outer as Record<string, unknown> | undefined)?.[key], whole);
  return structuredClone(value);
}

function insert(draft: Draft, container: Node, path: JSONPath, key: string | number, value: unknown): void {
  const { text } = draft;
  const [inside, last, ending] = [insideOf(text, container), container.children?.at(-1), lineEnding(text)];
  const outer = indentAt(text, container.offset);
  const lastIndent = last ? indentAt(text, last.offset) : '';
  const indent = lastIndent.length > outer.length ? lastIndent : outer + indentUnit(text);
  const label = typeof key === 'string' ? `${JSON.stringify(key)}: ` : '';
  const onOwnLine = ending + indent + label + format(text, value, indent);
  if (!inside.trim()) {
    if (!(placeOf(path) in draft.traces)) draft.traces[placeOf(path)] = inside;
    splice(draft, container.offset + 1, endOf(container) - 1, onOwnLine + ending + outer);
    return;
  }
  // After any comment on the last member, so that the comment stays with it.
  const at = container.offset + 1 + inside.trimEnd().length;
  const hasComma = last && commaAfter(text, last) !== undefined;
  splice(draft, at, at, (inside.includes('\n') ? onOwnLine : label + JSON.stringify(value)) + (hasComma ? ',' : ''));
  if (last && !hasComma) splice(draft, endOf(last), endOf(last), ',');
}

function put(draft: Draft, path: JSONPath, value: unknown): void {
  const node = nodeAt(draft, path);
  const [outer, key] = [path.slice(0, -1), path.at(-1)];
  if (node) splice(draft, node.offset, endOf(node), format(draft.text, value, indentAt(draft.text, node.offset)));
  else if (key === undefined) draft.text = putBlock(draft.text, '{}');
  else {
    const isList = typeof key === 'number';
    if (!nodeAt(draft, outer)) {
      put(draft, outer, isList ? [] : {});
      draft.traces[placeOf(outer)] = null;
    }
    const container = nodeAt(draft, outer);
    if (container?.type !== (isList ? 'array' : 'object'))
      throw unusable(draft.file, `${outer.join('.') || 'it'} is not ${isList ? 'a list' : 'an object'}. Correct it.`);
    insert(draft, container, outer, key, value);
  }
}

export function setJson(draft: Draft, path: JSONPath, value: unknown): void {
  const holds = (): boolean => isDeepStrictEqual(getJson(draft, path), value);
  if (holds()) return;
  put(draft, path, value);
  if (path.at(-1) !== APPEND && !holds())
    throw unusable(draft.file, `a key of ${path.join('.')} stands twice. Merge the two.`);
}

/** Also removes the containers that `setJson` created only to hold this value. */
export function removeJson(draft: Draft, path: JSONPath): void {
  const node = nodeAt(draft, path);
  if (!node) return;
  const { text } = draft;
  if (!node.parent) {
    draft.text = cutBlock(text, { start: node.offset, end: endOf(node) });
    return;
  }
  const member = node.parent.type === 'property' ? node.parent : node;
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const after = commaAfter(text, member);
  const before = after === undefined && previous ? commaAfter(text, previous) : undefined;
  if (after !== undefined) splice(draft, after, after + 1);
  // The line break before it may be what ends a comment, and then stays unless another follows.
  const gapStart = previous ? endOf(previous) : (member.parent?.offset ?? 0);
  const gap = text.slice(gapStart, member.offset).trimEnd();
  const endsComment =
    gap.includes('//', gap.lastIndexOf('\n')) && !/^[ \t]*\r?\n/.test(draft.text.slice(endOf(member)));
  splice(draft, endsComment ? member.offset : gapStart + gap.length, endOf(member));
  if (before !== undefined) splice(draft, before, before + 1);

  const outer = path.slice(0, -1);
  const container = nodeAt(draft, outer);
  if (!container || insideOf(draft.text, container).trim()) return;
  const was = draft.traces[placeOf(outer)];
  delete draft.traces[placeOf(outer)];
  if (was === null) removeJson(draft, outer);
  else splice(draft, container.offset + 1, endOf(container) - 1, was);
}
