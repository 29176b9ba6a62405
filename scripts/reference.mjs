// Writes docs/reference.md from the definitions of the operations. With --check, it fails if the page is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { build } from 'tsdown';

const PAGE = 'docs/reference.md';

await build({
  config: false,
  entry: {
    program: 'src/interfaces/cli/program.ts',
    registry: 'src/operations/registry.ts',
    arguments: 'src/operations/arguments.ts',
  },
  outDir: '.cache/reference',
  deps: { skipNodeModulesBundle: true },
  dts: false,
  logLevel: 'error',
});
const load = (name) => import(new URL(`../.cache/reference/${name}.mjs`, import.meta.url));
const [{ createProgram }, { NAMED }, { argumentsOf }] = await Promise.all(
  ['program', 'registry', 'arguments'].map(load),
);

const code = (text) => `\`${text}\``;
const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (head, rows) => (rows.length > 0 ? [head, head.map(() => '---'), ...rows].map(row).join('\n') : '');
const number = (value) => value.toLocaleString('en');
const isStated = (bound) => Math.abs(bound) < Number.MAX_SAFE_INTEGER;

function valuesOf(shape) {
  const { type, items, minimum, maximum, maxItems, maxLength } = shape;
  if (shape.anyOf) return shape.anyOf.map(valuesOf).join(', or ');
  if (shape.enum || 'const' in shape) return (shape.enum ?? [shape.const]).map(code).join(', ');
  if (type === 'array') return `list${maxItems ? ` of up to ${number(maxItems)}` : ''}: ${valuesOf(items ?? {})}`;
  if (isStated(minimum)) return isStated(maximum) ? `${number(minimum)} to ${number(maximum)}` : `${minimum} or more`;
  if (type === 'string') return maxLength ? `text (${number(maxLength)})` : 'text';
  return type ?? 'any';
}

/** A row for the argument, then one for each field of the objects that it takes. */
function rowsOf(shape, name, isRequired) {
  const fallback = isRequired ? 'required' : shape.default === undefined ? '' : code(JSON.stringify(shape.default));
  const { properties = {}, required = [] } = shape.items ?? shape;
  const prefix = `${name}${shape.items ? '[]' : ''}.`;
  return [
    [code(name), valuesOf(shape), fallback, shape.description ?? ''],
    ...Object.entries(properties).flatMap(([field, inner]) => rowsOf(inner, prefix + field, required.includes(field))),
  ];
}

const HEAD = ['Argument', 'Values', 'Default', 'Meaning'];
const rowsFor = (operation) =>
  argumentsOf(operation).flatMap((argument) => rowsOf(argument, argument.name, argument.isRequired));

// An argument that many commands take with the same meaning is described once.
const allRows = NAMED.flatMap(({ operation }) => rowsFor(operation));
const isShared = (cells) => allRows.filter((other) => row(other) === row(cells)).length >= 4;
const sharedRows = [...new Map(allRows.filter(isShared).map((cells) => [row(cells), cells])).values()];

function operationParts({ method, tool, operation }) {
  const waysIn = [
    `Library: ${code(`lore.${method}()`)}.`,
    operation.tool && `MCP: ${code(tool)}, in the set ${code(operation.tool.set)}.`,
    operation.effect === 'reads' && 'It only reads.',
  ];
  const rows = rowsFor(operation);
  const shared = rows.filter(isShared).map(([name]) => name);
  const examples = operation.examples?.map((example) => `codelore ${example}\n`).join('');
  return [
    waysIn.filter(Boolean).join(' '),
    table(
      HEAD,
      rows.filter((cells) => !isShared(cells)),
    ),
    shared.length > 0 && `Shared arguments: ${shared.join(', ')}.`,
    examples && `\`\`\`sh\n${examples}\`\`\``,
  ];
}

const flagTable = (command) =>
  table(
    ['Flag', 'Meaning'],
    command.options.map((option) => [code(option.flags), command.createHelp().optionDescription(option)]),
  );

const program = createProgram(NAMED.map(({ command }) => command));
const groups = new Map();
for (const command of program.commands)
  groups.set(command.helpGroup(), [...(groups.get(command.helpGroup()) ?? []), command]);

const parts = [
  '<!-- Written by `npm run reference`. Change the definitions in src/operations, not this page. -->',
  '# Reference',
  `Every command with its arguments. The library, REST and MCP take them under these names. On the command line
\`caseSensitive\` is \`--case-sensitive\`, a list repeats its flag, an object is JSON, and the arguments in a command's
usage line need no flag. \`text (300)\` is text of at most 300 characters.`,
  flagTable(program),
  'Several commands share these arguments:',
  table(HEAD, sharedRows),
  table(
    ['Group', 'Commands'],
    [...groups].map(([heading, commands]) => [
      heading.slice(0, -1),
      commands.map((command) => `[${command.name()}](#${command.name()})`).join(', '),
    ]),
  ),
  ...program.commands.flatMap((command) => {
    const named = NAMED.find((known) => known.command === command.name());
    return [
      `## ${command.name()}`,
      `${code(`codelore ${command.name()} ${command.usage()}`)}: ${command.description()}`,
      ...(named ? operationParts(named) : [flagTable(command)]),
    ];
  }),
];
const text = `${parts.filter(Boolean).join('\n\n')}\n`;

if (!process.argv.includes('--check')) writeFileSync(PAGE, text);
else if (readFileSync(PAGE, 'utf8') !== text) {
  console.error(`${PAGE} is out of date. Run: npm run reference`);
  process.exitCode = 1;
}
