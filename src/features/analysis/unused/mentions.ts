// Finds definitions named where the graph records no use: in strings, templates, settings and unparsed code.

import { isData } from '../../../core/definitions.ts';
import { type Graph, linkingOf } from '../../../engine/graph/graph.ts';
import type { Sym } from '../../../engine/graph/symbol.ts';
import { canSee, deadCodeRulesOf, isPrivate } from '../../../engine/graph/visibility.ts';
import type { IndexedFile } from '../../../engine/indexer/snapshot.ts';
import { identifierTerm, postingsOf } from '../../../engine/indexer/terms.ts';
import { addTo, linesOf, type Pass } from '../pass.ts';
import { REASON, type Reason } from './exempt.ts';
import { isCommentLine } from './file-kinds.ts';
import { mayNameCode } from './survey.ts';
import { isSparedByName } from './uses.ts';

interface Mention {
  file: IndexedFile;
  before: string;
  after: string;
  /** The graph knows what the name means on this line. */
  isExplained: boolean;
}

const NAME = /[#$\p{L}\p{N}_]+/gu;
/** Comments that a compiler or type checker reads. */
const DIRECTIVE = /^\/\/(?:export|go:linkname) |@(?!link)\w+ *\{|# type:/;
/** What tells a compiler or linter that it is unused on purpose. */
const KEPT = /\b(?:dead_code|no-unused-vars|nolint:[\w,]{0,99}unused)\b|SuppressWarnings\(.{0,99}"unused"|@public\b/;
/** With more names than this, reading every file is quicker than asking the index which hold them. */
const MOST_LOOKUPS = 300;

/** As in `"flush"`, `'shop.cache:flush'` and Ruby's `:flush`. */
const isQuoted = ({ before, after }: Mention): boolean =>
  /["'`](?:[\w./:#@]*[.:#@])?$/.test(before) && /^["'`]/.test(after);
const looksLikeCode = ({ before, after }: Mention): boolean =>
  /(?:\S[.:#]|[{|@]|\{[{%] |\| )$/.test(before) || after.startsWith('(');

/** What the lines that lead into a definition say about it. */
function markOf({ definition: { startLine, line } }: Sym, lines: readonly string[]): Reason | undefined {
  return lines.slice(startLine - 1, line).some((text) => KEPT.test(text)) ? REASON.kept : undefined;
}

function mayMean(graph: Graph, mention: Mention, symbol: Sym): boolean {
  const { file } = mention;
  const { reflects } = deadCodeRulesOf(symbol.file);
  const isReflected = reflects === 'all' || (reflects === 'members' && symbol.definition.kind === 'method');
  if (!file.facts.summary.namespaces || deadCodeRulesOf(file).readAsText) {
    if (!isReflected && isPrivate(graph, symbol)) return file.path.endsWith('.s');
    const isUnparsedCode = file.language.role !== 'settings' && file.language.role !== 'data';
    return isSparedByName(symbol) || looksLikeCode(mention) || (isUnparsedCode && /\.\w+$/.test(file.path));
  }
  const isRelated = linkingOf(file).family === linkingOf(symbol.file).family;
  const sees = canSee(graph, file, symbol);
  if (isQuoted(mention)) return isReflected && (sees || isSparedByName(symbol));
  // Code in another language may call it through a binding, and a type may be asked for in a string.
  if (!isRelated) return isSparedByName(symbol) && !isPrivate(graph, symbol) && !mention.isExplained;
  if (!sees || mention.isExplained) return false;
  // A variable of its own file may be meant where a local one seems to hide it.
  if (file === symbol.file && isData(symbol.definition.kind)) return true;
  return isSparedByName(symbol) || file.facts.summary.flaw !== undefined || looksLikeCode(mention);
}

/** Those that the text spares, each with the reason. `isOwn` tells the places where a mention does not count. */
export async function mentioned(
  pass: Pass,
  symbols: readonly Sym[],
  isOwn: (symbol: Sym, file: IndexedFile, line: number) => boolean,
): Promise<Map<Sym, Reason>> {
  const { graph, pace } = pass;
  const byName = new Map<string, Sym[]>();
  for (const symbol of symbols) addTo(byName, symbol.definition.name.replace(/[?!=]$/, ''), symbol);
  const own = new Map<IndexedFile, Sym[]>();
  for (const symbol of symbols) addTo(own, symbol.file, symbol);
  const names = [...byName.keys()];
  const terms =
    names.length > MOST_LOOKUPS || names.some((name) => /\W/.test(name)) ? undefined : names.map(identifierTerm);
  const files: IndexedFile[] = [];
  for (const file of graph.snapshot.files) {
    const isText = mayNameCode(file) && (file.language.role !== 'prose' || file.path.endsWith('.mdx'));
    // Generated files and markup may be indexed only in part.
    const isIndexed = terms && !file.facts.summary.generated && file.language.role !== 'data';
    if (isText && (!isIndexed || terms.some((term) => postingsOf(file.facts.terms, term)))) files.push(file);
    await pace();
  }
  const found = new Map<Sym, Reason>();
  for await (const [file, lines] of linesOf(pass, symbols.length > 0 ? files : [])) {
    const isCode = file.facts.summary.namespaces !== undefined;
    const explained = new Set(
      [...(isCode ? graph.links(file).sites() : []), ...file.facts.definitions]
        .filter(({ name }) => byName.has(name))
        .map(({ name, line }) => `${line} ${name}`),
    );
    for (const symbol of own.get(file) ?? []) {
      const mark = markOf(symbol, lines);
      if (mark) found.set(symbol, mark);
    }
    for (const [index, text] of lines.entries()) {
      if (index % 64 === 0) await pace();
      const isDirective = isCode && isCommentLine(text) && DIRECTIVE.test(text);
      if (isCode && isCommentLine(text) && !isDirective) continue;
      for (const { 0: word, index: column } of text.matchAll(NAME)) {
        for (const name of /.[#$]|^[#$]./.test(word) ? [word, ...word.split(/[#$]/)] : [word]) {
          const named = byName.get(name);
          if (!named) continue;
          const start = column + word.indexOf(name);
          const [before, after] = [
            text.slice(Math.max(0, start - 120), start),
            text.slice(start + name.length, start + name.length + 2),
          ];
          const mention = { file, before, after, isExplained: explained.has(`${index + 1} ${name}`) };
          for (const symbol of named) {
            if (found.has(symbol)) continue;
            if (
              isDirective
                ? canSee(graph, file, symbol)
                : !isOwn(symbol, file, index + 1) && mayMean(graph, mention, symbol)
            )
              found.set(symbol, REASON.mentioned);
          }
          await pace();
        }
      }
    }
  }
  return found;
}
