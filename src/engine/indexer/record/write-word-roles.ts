// Works out the role of each word from a finished recording.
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
  if (!literalTypes.has(type)) literalTypes.set(type, LITERAL_TEXT.test(type));
  return literalTypes.get(type) as boolean;
}

/** `siteNodes` are the uses that were stored as sites. The other uses are those of local variables. */
export function writeWordRoles(recording: Recording, siteNodes: readonly Node[]): string {
  const root = recording.scopes.file.node;
  const { text } = root;
  const roles = new Uint8Array(text.length).fill(WORD_ROLE.unparsed.charCodeAt(0));
  const mark = ({ start, end }: Range, role: WordRole): unknown => roles.fill(role.charCodeAt(0), start, end);
  const visit = (node: Node): void => {
    if (node.type === 'ERROR') return;
    if (isLiteralText(node.type)) mark(node, WORD_ROLE.string);
    // A leaf with spaces in it is text that the grammar leaves whole.
    else if (node.children.length === 0 && !/\s/.test(node.text)) mark(node, WORD_ROLE.label);
    for (const token of node.tokens) mark(token, WORD_ROLE.keyword);
    for (const child of node.children) visit(child);
  };
  for (const range of recording.marks ?? []) mark(range, MARK_ROLES[range.role]);
  for (const child of root.children) visit(child);
  // Later marks overrule earlier ones.
  for (const node of recording.comments) mark(node, WORD_ROLE.comment);
  for (const node of recording.variables) mark(node, WORD_ROLE.local);
  for (const { op, node, isImplied } of recording.uses)
    if (node.children.length === 0 && op !== OP.key && !isImplied) mark(node, WORD_ROLE.local);
  for (const { nameNode, details } of recording.drafts.all)
    if (nameNode.text.length <= (details.name ?? nameNode.text).length + 2) mark(nameNode, WORD_ROLE.definition);
  for (const node of siteNodes) if (node.children.length === 0 || !/\s/.test(node.text)) mark(node, WORD_ROLE.site);
  return encodeWordRoles(text, roles);
}
