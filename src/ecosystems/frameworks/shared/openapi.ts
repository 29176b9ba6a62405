// The operations of the project's OpenAPI and Swagger descriptions.
import { isMap, isScalar, LineCounter, parseDocument } from 'yaml';
import type { Location, Sources } from '../framework.ts';
import { HTTP_METHODS } from './handlers.ts';

export interface Operation {
  method: string;
  /** The path, without the base. */
  path: string;
  /** The path of the description's first server. */
  base: string;
  id: string;
  /** The module that an extension such as `x-openapi-router-controller` names. */
  module?: string;
  declaredAt: Location;
}

const MODULE_KEY = /^x-(?:(?:openapi|swagger)-router-controller|eov-operation-handler)$/;

function entriesOf(node: unknown): { key: string; value: unknown; start: number; end: number }[] {
  return (isMap(node) ? node.items : []).flatMap(({ key, value }) => {
    if (!isScalar(key)) return [];
    const start = key.range?.[0] ?? 0;
    return { key: String(key.value), value, start, end: isMap(value) ? (value.range?.[1] ?? start) - 1 : start };
  });
}

function moduleOf(node: unknown): string | undefined {
  const value = entriesOf(node).find(({ key }) => MODULE_KEY.test(key))?.value;
  return isScalar(value) ? String(value.value) : undefined;
}

function operationsOf(file: string, text: string): Operation[] {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, uniqueKeys: false });
  const server = document.get('basePath') ?? document.getIn(['servers', 0, 'url']) ?? '';
  const base = String(server).replace(/^(?:[\w{}]+:)?\/\/[^/]*/, '');
  return entriesOf(document.get('paths')).flatMap(({ key: path, value: item }) =>
    entriesOf(item).flatMap(({ key, value, start, end }) => {
      const method = HTTP_METHODS.find((known) => known === key.toUpperCase());
      const operation = isMap(value) ? value : undefined;
      const id = operation?.get('x-eov-operation-id') ?? operation?.get('operationId');
      if (!method || typeof id !== 'string') return [];
      const declaredAt = {
        path: file,
        startLine: lineCounter.linePos(start).line,
        endLine: lineCounter.linePos(end).line,
      };
      return { method, path, base, id, module: moduleOf(value) ?? moduleOf(item), declaredAt };
    }),
  );
}

export async function operationsIn(sources: Sources): Promise<Operation[]> {
  const found: Operation[] = [];
  for (const path of sources.paths.filter((one) => /\.ya?ml$|(?:api|swagger|spec).*\.json$/i.test(one))) {
    const text = (await sources.text(path)) ?? '';
    if (/^[\s{]*["']?(?:openapi|swagger)["']?\s*:\s*["']?\d/m.test(text)) found.push(...operationsOf(path, text));
  }
  return found;
}
