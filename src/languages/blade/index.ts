// Laravel's Blade: PHP in echoes, in directives and in the attributes of components.
import { type Expression, either, instance, memberOf, moduleNamed, UNKNOWN } from '../expression.ts';
import { words } from '../forms.ts';
import type { HostFile, Range } from '../host.ts';
import type { Grammar, Language } from '../language.ts';
import type { Node } from '../node.ts';
import { php } from '../php/index.ts';
import { textOf, useViews, viewPath } from '../php/templates.ts';
import type { Recorder } from '../recorder.ts';
import { Definitions, folderAndFile } from '../template/definitions.ts';
import { searchIn } from '../template/lookup.ts';
import { programOf } from '../template/scriptlets.ts';
import { type Boundary, type Delimiter, findBlocks, findTags, STRING, type Tag } from '../template/tags.ts';
import { useHelper, useTemplate } from '../template/uses.ts';

const DELIMITERS: Delimiter[] = [
  { open: /\{\{--/, close: /--\}\}/, holds: 'comment' },
  { open: /@@\w|@\{[{!]/, holds: 'text' },
  { open: /@verbatim\b/, close: /@endverbatim/, holds: 'text' },
  { open: /\B@php\b(?![ \t]*\()/, close: /@endphp/, holds: 'code' },
  // `?>` does not end the code inside a block comment, or in the XML declaration that a feed prints as a string.
  { open: /<\?(?:php\b|=)/, close: /\?>(?<!['"]<\?xml[^>\n]{0,80}\?>|\/\*\s[^*\n]{0,200})|$/, holds: 'code' },
  { open: /\{!!/, close: /!!\}/, holds: 'code' },
  { open: /\{\{\{/, close: /\}\}\}/, holds: 'code' },
  { open: /\{\{/, close: /\}\}/, holds: 'code' },
  { open: /\B@[a-zA-Z]\w*|<(?:x-|livewire:)[\w.:-]+/, holds: 'code' },
];
/** The position of the argument that names a view, for each directive that takes one. */
const VIEW_ARGUMENT = new Map([
  ...words('extends extendsFirst include includeIf includeFirst includeIsolated each component').map(
    (name) => [name, 0] as const,
  ),
  ...words('includeWhen includeUnless').map((name) => [name, 1] as const),
]);
const CSS_AT_RULES = /^(?:media|supports|container|import|layer|scope|page)$/;
const ATTRIBUTE = /\s+([^\s=>/"']+)(?:=("[^"]*"|'[^']*'))?/y;
const BRACKET = new RegExp(String.raw`${STRING.source}|\/\/.*|\/\*[\s\S]*?\*\/|[()]`, 'g');
/** A longer argument list is treated as unclosed, so that a file with many open brackets stays cheap to scan. */
const MAX_ARGUMENTS = 20_000;

const grammar = php.grammar as Grammar;
/** PHP as a template uses it: an undeclared variable was passed in by the caller, and has an unknown type. */
const templatePhp: Language = {
  ...php,
  grammar: {
    ...grammar,
    expressions: {
      ...grammar.expressions,
      variable_name: (node, out) => (out.isVariable(node) ? out.name(node) : UNKNOWN),
    },
  },
};

const isRawPhp = ({ opening }: Tag): boolean => opening.startsWith('<?');

/** Returns the range inside the brackets that follow a directive. */
function argumentsAfter(file: HostFile, { start, end, opening }: Tag): Range | undefined {
  const bracket = /[ \t]*\(/y;
  bracket.lastIndex = end;
  if (!bracket.test(file.text) || CSS_AT_RULES.test(opening.slice(1))) return undefined;
  let depth = 1;
  for (const { 0: token, index } of file.text.slice(bracket.lastIndex, end + MAX_ARGUMENTS).matchAll(BRACKET)) {
    depth += Number(token === '(') - Number(token === ')');
    if (depth === 0) return { start: bracket.lastIndex, end: bracket.lastIndex + index };
  }
  file.error(start, `the bracket after ${opening} is not closed`);
  return undefined;
}

/** Parses a comma-separated list of PHP expressions, and returns their nodes. */
async function embedList(file: HostFile, parent: Node, range: Range): Promise<(Node | undefined)[]> {
  const root = await file.embed(parent, templatePhp, range, { wrap: ['<?php [', '\n];'] });
  return root?.last?.first?.children.map(({ last }) => last) ?? [];
}

const classAt = (names: readonly string[]): Expression => names.reduce(memberOf, moduleNamed(''));

/** Records a call of the class that `forms.text-input` names in one of the namespaces. */
function useClass(node: Node, name: string, namespaces: readonly string[], out: Recorder): void {
  const names = name.split('.').map((part) => part.replace(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase()));
  const classes = namespaces.map((namespace) => classAt([...namespace.split('.'), ...names]));
  out.call(out.implied(node, either(...classes), names.at(-1) ?? ''));
}

const LIVEWIRE = ['App.Livewire', 'App.Http.Livewire'];

async function readComponent(file: HostFile, parent: Node, tag: Tag): Promise<void> {
  const name = tag.opening.replace(/^<(?:x-|livewire:)/, '');
  file.add(parent, tag, (node, out) => {
    if (tag.opening.startsWith('<livewire')) return useClass(node, name, LIVEWIRE, out);
    useClass(node, name, ['App.View.Components'], out);
    const path = viewPath(name).replace(/^(?:@[\w-]+\/)?/, '$&components/');
    for (const view of [path, `${path}/index`, path.replace(/[^/]*$/, '$&/$&')])
      useTemplate(node, `${view}.blade.php`, out);
  });
  const attributes = new RegExp(ATTRIBUTE);
  attributes.lastIndex = tag.end;
  for (let found = attributes.exec(file.text); found; found = attributes.exec(file.text)) {
    const [end, [, key = '', value]] = [attributes.lastIndex - 1, found];
    if (key.includes('<')) break;
    if (value && /^:\w/.test(key)) await embedList(file, parent, { start: end - value.length + 2, end });
  }
}

async function readDirective(file: HostFile, parent: Node, tag: Tag, range: Range | undefined): Promise<void> {
  const name = tag.opening.slice(1);
  const loop = /^for(?:each|else)?$/.test(name) ? `<?php ${name.replace('else', 'each')} (` : undefined;
  if (range && (loop || name === 'php')) {
    await file.embed(parent, templatePhp, range, { wrap: loop ? [loop, '\n);'] : ['<?php ', '\n;'] });
    return;
  }
  const args = range ? await embedList(file, parent, range) : [];
  file.add(parent, { start: tag.start + 1, end: tag.end }, (node, out) => {
    const [first, second] = args.map(textOf);
    const position = VIEW_ARGUMENT.get(name);
    if (position !== undefined) useViews(args[position], out);
    else if (name === 'livewire' && first) useClass(node, first, LIVEWIRE, out);
    else if (name === 'inject' && second) {
      const names = second.split('\\').filter(Boolean);
      const type = out.use(args[1], either(classAt(names)), names.at(-1));
      out.bind(node, instance(type), { text: `$${first}`, declared: true, function: true });
    } else if (!/^(?:end|else|if$)/.test(name)) out.call(useHelper('tag', node, out));
    if (name === 'each') useViews(args[3], out);
  });
}

/**
 * Blade compiles every conditional to PHP's `if`, so `@endif` may close `@isset`, and `@endunless` may close `@if`.
 * An `@if` is reported only if no other end tag is left that could close it.
 */
function reportUnclosedIf(file: HostFile, directives: readonly Tag[]): void {
  const open: Tag[] = [];
  const depths = new Map<string, number>();
  for (const tag of directives) {
    const [, end, kind = ''] = /^@(end)?(.*)/.exec(tag.opening.toLowerCase()) ?? [];
    if (kind !== 'if') depths.set(kind, (depths.get(kind) ?? 0) + (end ? -1 : 1));
    else if (end) open.pop();
    else open.push(tag);
  }
  const mayBeClosed = [...depths.values()].some((depth) => depth < 0) || /(?<!@)\bendif\b/.test(file.text);
  if (open[0] && !mayBeClosed) file.error(open[0].start, 'the "if" block is not closed');
}

async function read(file: HostFile): Promise<void> {
  const tags = findTags(file, DELIMITERS);
  const isStatements = (tag: Tag): boolean => isRawPhp(tag) || (tag.opening === '@php' && tag.code.end < tag.end);
  const directives = new Map(
    tags
      .filter((tag) => tag.opening.startsWith('@') && !isStatements(tag))
      .map((tag) => [tag, argumentsAfter(file, tag)]),
  );
  const argumentText = (tag: Tag): string =>
    file.text.slice(directives.get(tag)?.start ?? 0, directives.get(tag)?.end ?? 0);
  const blocks = findBlocks(file, [...directives.keys()], (tag): Boundary => {
    const [, end, kind] = /^@(end)?(section|push|foreach|forelse)$/i.exec(tag.opening) ?? [];
    if (/^@(?:stop|show|overwrite|append)$/.test(tag.opening) && !/[=.:@-]/.test(file.text[tag.end] ?? ''))
      return { closes: 'section' };
    if (end) return { closes: kind?.toLowerCase() };
    // `@section('title', 'Home')` takes its content as an argument, so it has no `@endsection`.
    const hasNoEndTag = /^(?:section|push)$/.test(kind ?? '') && argumentText(tag).replace(STRING, '').includes(',');
    return directives.get(tag) && !hasNoEndTag ? { opens: kind?.toLowerCase() } : {};
  });
  reportUnclosedIf(file, [...directives.keys()]);
  const definitions = new Definitions(file);
  const statements = tags.filter(isStatements);
  if (statements.length > 0) {
    const program = programOf(file, statements, {
      lineComment: /(?<=^|\s)\/\//,
      continuation: /^\s*(?:case|default|else)\b(?!\s*:)/,
    });
    await file.embed(definitions.at(0), templatePhp, file.root, { code: program, wrap: ['<?php ', '\n;'] });
  }
  for (const tag of tags.filter((one) => !isStatements(one))) {
    const title = /^@(?:section|push)$/.test(tag.opening) && blocks.has(tag) && /[\w.-]+/.exec(argumentText(tag))?.[0];
    if (title) definitions.add('section', title, blocks.get(tag) ?? tag);
    const parent = definitions.at(tag.start);
    if (directives.has(tag)) await readDirective(file, parent, tag, directives.get(tag));
    else if (tag.opening.startsWith('<')) await readComponent(file, parent, tag);
    else
      await embedList(file, parent, {
        start: tag.code.start,
        end: tag.code.start + tag.text.trimEnd().replace(/;$/, '').length,
      });
  }
}

export const blade: Language = {
  name: 'Blade',
  files: ['.blade.php'],
  role: 'template',
  host: { read, nameOf: folderAndFile, embeds: php },
  linking: php.linking,
  findTemplates: searchIn('views'),
};
