// Finds literals that lack a required field: those that the edit wrote, and existing ones of a type that gained a
// field.
import { someOf } from '../../../core/phrases.ts';
import { filesUsing, type Graph } from '../../../engine/graph/graph.ts';
import { subtypesOf } from '../../../engine/graph/hierarchy.ts';
import { parentOf, type Sym, symbolsIn } from '../../../engine/graph/symbol.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { nameOf } from '../../../engine/indexer/symbols.ts';
import { type Field, type Literal, nodesIn } from '../../../languages/check-rules.ts';
import type { Node } from '../../../languages/node.ts';
import type { Finding } from '../result.ts';
import { type Comparison, type Edited, hunkRanges } from './comparison.ts';
import { hasCodeChecks, type ParsedFile, type SyntaxTrees } from './syntax-trees.ts';

interface Incomplete {
  line: number;
  type: string;
  missing: Field[];
}

type Lines = { startLine: number; endLine: number };

/** At most this many files are parsed in search of literals that lack a new field. */
const MAX_FILES = 100;

/** Whether the edit touches those lines of one version of the file. */
function touches({ splices }: Edited, side: 'old' | 'new'): (lines: Lines) => boolean {
  const hunks = hunkRanges(splices).map((hunk) => [hunk[`${side}Start`], hunk[`${side}Count`]] as const);
  return ({ startLine, endLine }) =>
    hunks.some(([start, count]) =>
      count === 0 ? startLine <= start && start < endLine : startLine < start + count && start <= endLine,
    );
}

function literalsIn(parsed: ParsedFile | undefined, isWanted: (lines: Lines) => boolean = () => true): Literal[] {
  const rules = parsed?.rules.fields;
  if (!rules) return [];
  return nodesIn(parsed.root)
    .flatMap((node) => rules.literalAt(node) ?? [])
    .filter(({ node, extent = node }) => isWanted(extent));
}

async function incompleteIn(
  graph: Graph,
  trees: SyntaxTrees,
  file: IndexedFile | undefined,
  isWanted?: (lines: Lines) => boolean,
): Promise<Incomplete[]> {
  const [parsed, lookUp] = [await trees.of(graph, file), trees.lookUpIn(graph)];
  const found: Incomplete[] = [];
  for (const { node, named, positional = 0, type } of literalsIn(parsed, isWanted)) {
    const declaration = await type(lookUp);
    const fields = (declaration && (await parsed?.rules.fields?.fieldsOf(declaration, lookUp))) ?? [];
    const given = fields.filter(({ isNamedOnly }) => !isNamedOnly).slice(0, positional);
    const missing = fields.filter((field) => field.isRequired && !named.includes(field.name) && !given.includes(field));
    // A compiler may report it at the start of the statement or at a field, so a comment may silence it at either.
    const places = missing.length > 0 ? [node.parent?.parent ?? node, node, ...node.children] : [];
    const isIgnored = places.some(({ startLine }) => parsed?.rules.isIgnored?.(parsed.lines, startLine, 'fields'));
    if (missing.length > 0 && !isIgnored)
      found.push({ line: node.startLine, type: declaration?.field('name')?.text ?? 'its type', missing });
  }
  return found;
}

/** The types that had fields before, and one of whose fields the edit touches. */
function changedTypes(edited: Edited): { type: Sym; was: Sym }[] {
  const { old, file } = edited;
  if (!hasCodeChecks(old) || !hasCodeChecks(file)) return [];
  const isTouched = touches(edited, 'new');
  const isField = (symbol: Sym): boolean =>
    symbol.definition.kind === 'field' || /^(?:interface|type)$/.test(parentOf(symbol)?.definition.kind ?? '');
  const fields = symbolsIn(file).filter((symbol) => isField(symbol) && isTouched(symbol.definition));
  return [...new Set(fields.flatMap((field) => parentOf(field) ?? []))].flatMap((type) => {
    const was = symbolsIn(old).find(
      (one) => nameOf(one) === nameOf(type) && one.definition.kind === type.definition.kind,
    );
    return was ? { type, was } : [];
  });
}

export async function mayLackFields({ after, edited }: Comparison, trees: SyntaxTrees): Promise<boolean> {
  for (const each of edited.filter(({ splices }) => splices.length > 0))
    if (changedTypes(each).length > 0 || literalsIn(await trees.of(after, each.file), touches(each, 'new')).length > 0)
      return true;
  return false;
}

async function requiredFields(graph: Graph, trees: SyntaxTrees, type: Sym): Promise<Field[]> {
  const [parsed, declaration] = [await trees.of(graph, type.file), await trees.declarationOf(graph, type)];
  const fields = declaration && (await parsed?.rules.fields?.fieldsOf(declaration, trees.lookUpIn(graph)));
  return fields?.filter(({ isRequired }) => isRequired) ?? [];
}

/** The fields that the edit makes required, and the files that may hold a literal of their types. */
async function newFields(
  { before, after, edited }: Comparison,
  trees: SyntaxTrees,
): Promise<{ nodes: Set<Node>; files: IndexedFile[] }> {
  const [nodes, files] = [new Set<Node>(), new Set<IndexedFile>()];
  for (const { type, was } of edited.flatMap(changedTypes)) {
    const known = (await requiredFields(before, trees, was)).map(({ name }) => name);
    const gained = (await requiredFields(after, trees, type)).filter(({ name }) => !known.includes(name));
    if (gained.length === 0) continue;
    for (const { node } of gained) nodes.add(node);
    const types = [type, ...subtypesOf(after, type)];
    const naming = types.flatMap(({ file, definition }) => [file, ...filesUsing(after, definition.name)]);
    // A literal passed as an argument does not name its type. It does name the old fields, or goes to a function beside
    // the type.
    const [rarest] = known.map((name) => filesUsing(after, name)).sort((a, b) => a.length - b.length);
    const callers = (): IndexedFile[] =>
      symbolsIn(type.file).flatMap(({ definition: { kind, name } }) =>
        kind === 'function' ? filesUsing(after, name) : [],
      );
    for (const file of [...naming, ...(rarest ?? callers())]) files.add(file);
  }
  return { nodes, files: [...files].filter(hasCodeChecks) };
}

export async function missingFields(
  comparison: Comparison,
  trees: SyntaxTrees,
): Promise<{ findings: Finding[]; isCut: boolean }> {
  const { before, after, edited } = comparison;
  const findings = new Map<string, Finding>();
  const report = ({ path }: IndexedFile, { line, type, missing }: Incomplete): void => {
    const text = `lacks ${someOf(
      missing.map(({ name }) => name),
      5,
    )}, which ${type} requires`;
    findings.set(`${path}:${line} ${type}`, { check: 'fields', ref: `${path}:${line}`, text });
  };
  const gained = await newFields(comparison, trees);
  for (const file of gained.files.slice(0, MAX_FILES)) {
    for (const literal of await incompleteIn(after, trees, file)) {
      const missing = literal.missing.filter(({ node }) => gained.nodes.has(node));
      if (missing.length > 0) report(file, { ...literal, missing });
    }
  }
  for (const each of edited) {
    const found = await incompleteIn(after, trees, each.file, touches(each, 'new'));
    const known = found.length > 0 ? await incompleteIn(before, trees, each.old, touches(each, 'old')) : [];
    for (const literal of found) {
      const lacksAll = ({ missing }: Incomplete): boolean =>
        literal.missing.every(({ name }) => missing.some((field) => field.name === name));
      const same = known.findIndex(lacksAll);
      if (same >= 0) known.splice(same, 1);
      else if (each.file) report(each.file, literal);
    }
  }
  return { findings: [...findings.values()], isCut: gained.files.length > MAX_FILES };
}
