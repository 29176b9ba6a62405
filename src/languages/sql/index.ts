// SQL. Names are case-insensitive, so they are kept in lower case, and without their schema.
import type { Kind } from '../../core/definitions.ts';
import type { Language } from '../language.ts';
import type { Node } from '../node.ts';
import type { ExpressionRules, Rules } from '../recorder.ts';
import { read } from './read.ts';

const KINDS: Record<string, Kind> = {
  table: 'struct',
  view: 'struct',
  type: 'type',
  domain: 'type',
  function: 'function',
  procedure: 'function',
  proc: 'function',
  trigger: 'function',
  package: 'module',
  sequence: 'variable',
  index: 'variable',
};
/** Programs use these definitions in ways that the graph does not see. */
const traits = ['exported', 'usedImplicitly'] as const;

const nameOf = (node: Node | undefined): string | undefined => node?.text.replace(/^["`[]|["`\]]$/g, '').toLowerCase();

const rules: Rules = {
  ...Object.fromEntries(
    Object.entries(KINDS).map(([type, kind]): [string, Rules[string]] => [
      type,
      (node, out) => void out.define(node, node.first, kind, { name: nameOf(node.first), traits }),
    ]),
  ),
  column: (node, out) => void out.define(node, node, 'field', { name: nameOf(node), traits }),
};

const expressions: ExpressionRules = {
  reference: (node, out) => out.name(node, nameOf(node)),
  call: (node, out) => out.call(out.name(node, nameOf(node))),
};

export const sql: Language = {
  name: 'SQL',
  files: ['.sql', '.ddl', '.pgsql', '.psql'],
  role: 'code',
  reader: { read, rules, expressions },
  linking: { family: 'sql', visibility: 'namespace' },
};
