// Bash and POSIX shell, with Bats tests. A command is a function of the script or of one that it sources.

import { type Expression, either, guess, memberOf, moduleNamed, UNKNOWN } from '../expression.ts';
import { includeResolver, words } from '../forms.ts';
import type { Language } from '../language.ts';
import type { Node } from '../node.ts';
import type { ExpressionRules, Recorder, Rules } from '../recorder.ts';
import { deadCode } from './dead-code.ts';

/** These run the command that follows them. */
const RUNNER = /^(?:run|time|trap)$/;

function commandNamed(node: Node, out: Recorder): Expression {
  // Scripts are often sourced by computed paths. A name with a prefix is unlikely to be a program, so it is looked up
  // in the whole project.
  if (!/\w(?:_|::)\w|^_/.test(node.text)) return out.name(node);
  return out.use(node, either(out.lookUp(node), guess([memberOf(moduleNamed(''), node.text)])));
}

function source(node: Node, called: string, out: Recorder): void {
  const written = node.field('argument')?.text.slice(-300).replace(/["']/g, '') ?? '';
  // Only what follows the last expansion is known.
  const path = /\$/.test(written) ? /^.*(?:[)}]|\$\w+)\/([\w./-]+)$/s.exec(written)?.[1] : written;
  if (path)
    out.import(node, moduleNamed(called === 'load' && !/\.\w+$/.test(path) ? `${path}.bash` : path), { as: '*' });
}

/** To the grammar, `@test "title" {` and its `}` are commands like those between them. */
function tests(root: Node, out: Recorder): void {
  let open: Node[] = [];
  for (const node of root.children) {
    if (node.startsWith('@test ')) open = [node];
    else if (open.length > 0) open.push(node);
    const [head, ...body] = node.startsWith('}') || (open.length === 1 && node.text.endsWith('}')) ? open : [];
    const title = head?.field('argument');
    if (!head || !title) continue;
    out.define(head, title, 'test', { name: title.text.replace(/^["']|["']$/g, ''), through: body, traits: ['test'] });
    open = [];
  }
}

const rules: Rules = {
  program(node, out) {
    if (node.startsWith('#!')) out.entryPoint();
    tests(node, out);
  },
  function_definition(node, out) {
    const isHook = /^(?:(?:setup|teardown)(?:_file|_suite)?|setUp|tearDown|command_not_found_handle)$/.test(
      node.field('name')?.text ?? '',
    );
    out.define(node, node.field('name'), 'function', {
      value: out.function(node, { parameters: [] }),
      traits: [isHook && 'usedImplicitly'],
    });
  },
  command(node, out) {
    const called = node.field('name')?.text ?? '';
    if (called === 'source' || called === '.' || called === 'load') source(node, called, out);
  },
};

const expressions: ExpressionRules = {
  command(node, out) {
    const name = node.field('name')?.first;
    if (name?.type !== 'word') return UNKNOWN;
    const args = node.fields('argument');
    const handed = /^(?:complete|compdef)$/.test(name.text)
      ? args.find((_, index) => args[index - 1]?.text === '-F')
      : undefined;
    const inner = RUNNER.test(name.text) ? args.find(({ text }) => !/^[-!]/.test(text)) : handed;
    const [word] = inner?.matches(/(?<=^["']?)[\w:.-]+/g) ?? [];
    if (word) out.call(commandNamed(word, out));
    return out.call(commandNamed(name, out));
  },
};

export const shell: Language = {
  name: 'Shell',
  files: words('.sh .bash .bats .ksh .bashrc .bash_profile'),
  interpreters: ['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash'],
  role: 'code',
  grammar: { name: 'bash', rules, expressions, unoptimised: true },
  syntaxChecker: ['bash', '-n', '-O', 'extglob'],
  linking: { family: 'shell', deadCode, visibility: 'file', resolver: includeResolver },
};
