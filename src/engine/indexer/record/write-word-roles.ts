// Works out the role of each word from a finished recording.
import { codeUnitsOf } from '../../../core/text.ts';
import { OP } from '../../../languages/expression.ts';
import type { Range } from '../../../languages/host.ts';
import type { Node } from '../../../languages/node.ts';
import { encodeWordRoles, WORD_ROLE, type WordRole } from '../word-roles.ts';
import type { Recording } from './recording.ts';

/** Every grammar has one of these in the names of its nodes for literal text. */
const LITERAL_TEXT = /string|heredoc|nowdoc|regex|symbol$|char(?:acter)?_literal|^jsx_text$/;

const MARK_ROLES = {
  prose: WORD_ROLE.comment,
  name: WORD_ROLE.label,
  string: WORD_ROLE.string,
  code: WORD_ROLE.unparsed,
};

const literalTypes = new Map<string, boolean>();

function isLiteralText(type: string): boolean {
  let isLiteral = literalTypes.get(type);
  if (isLiteral === undefined) {
    isLiteral = LITERAL_TEXT.test(type);
    literalTypes.set(type, isLiteral);
  }
  return isLiteral;
}

/** The role at each offset of a text. Its methods run for every node, so they make no strings. */
class Roles {
  readonly codes: Uint8Array;
  readonly units: Uint16Array;

  constructor(text: string) {
    this.units = codeUnitsOf(text);
    this.codes = new Uint8Array(text.length).fill(WORD_ROLE.unparsed.charCodeAt(0));
  }

  mark({ start, end }: Range, role: WordRole): void {
    const { codes } = this;
    const code = role.charCodeAt(0);
    // For a short range, a loop is faster than the call.
    if (end - start > 40) codes.fill(code, start, end);
    else for (let offset = start; offset < end; offset++) codes[offset] = code;
  }

  hasSpace({ start, end }: Range): boolean {
    const { units } = this;
    for (let offset = start; offset < end; offset++) if ((units[offset] as number) <= 32) return true;
    return false;
  }

  /** Marks what the tree alone tells: strings, keywords and names. */
  markTree(node: Node): void {
    const { type, tokens, children } = node;
    if (type === 'ERROR') return;
    if (isLiteralText(type)) this.mark(node, WORD_ROLE.string);
    // A leaf with spaces in it is text that the grammar leaves whole.
    else if (children.length === 0 && !this.hasSpace(node)) this.mark(node, WORD_ROLE.label);
    for (let index = 0; index < tokens.length; index++) this.mark(tokens[index] as Node, WORD_ROLE.keyword);
    for (let index = 0; index < children.length; index++) this.markTree(children[index] as Node);
  }
}

/** `siteNodes` are the uses that were stored as sites. The other uses are those of local variables. */
export function writeWordRoles(recording: Recording, siteNodes: readonly Node[]): string {
  const root = recording.scopes.file.node;
  const roles = new Roles(root.text);
  for (const range of recording.marks ?? []) roles.mark(range, MARK_ROLES[range.role]);
  for (const child of root.children) roles.markTree(child);
  // Later marks overrule earlier ones.
  for (const node of recording.comments) roles.mark(node, WORD_ROLE.comment);
  recording.variables.forEach(({ node }) => {
    roles.mark(node, WORD_ROLE.local);
  });
  recording.uses.forEach(({ op, node, isImplied }) => {
    if (node.children.length === 0 && op !== OP.key && !isImplied) roles.mark(node, WORD_ROLE.local);
  });
  recording.drafts.all.forEach(({ nameNode, details }) => {
    if (!details.name || nameNode.text.length <= details.name.length + 2) roles.mark(nameNode, WORD_ROLE.definition);
  });
  siteNodes.forEach((node) => {
    if (node.children.length === 0 || !roles.hasSpace(node)) roles.mark(node, WORD_ROLE.site);
  });
  return encodeWordRoles(root.text, roles.units, roles.codes);
}
